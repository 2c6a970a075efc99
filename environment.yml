# conda env create -f environment.yml. Binder reads this file too.
name: radiobook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[lab]
