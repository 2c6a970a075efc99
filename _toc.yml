format: jb-book
root: book/index
parts:
  - caption: Foundations
    chapters:
      - file: notebooks/foundations/01_radiosensitivity.ipynb
      - file: notebooks/foundations/02_validation.ipynb
      - file: notebooks/foundations/03_measurements.ipynb
  - caption: "Zhang 2014: a model of SF2"
    chapters:
      - file: notebooks/zhang2014/01_select_genes.ipynb
      - file: notebooks/zhang2014/02_predict_sf2.ipynb
      - file: notebooks/zhang2014/03_survival.ipynb
      - file: notebooks/zhang2014/04_gene_function.ipynb
      - file: notebooks/zhang2014/05_many_cohorts.ipynb
  - caption: "Wang 2016: genes and lncRNAs"
    chapters:
      - file: notebooks/wang2016/01_radiation_response.ipynb
      - file: notebooks/wang2016/02_coexpression.ipynb
      - file: notebooks/wang2016/03_genetic_search.ipynb
      - file: notebooks/wang2016/04_glioblastoma.ipynb
      - file: notebooks/wang2016/05_replication.ipynb
      - file: notebooks/wang2016/06_benefit.ipynb
  - caption: "Qian 2016: from MRI to genes"
    chapters:
      - file: notebooks/qian2016/01_segmentation.ipynb
      - file: notebooks/qian2016/02_morphology.ipynb
      - file: notebooks/qian2016/03_gene_screen.ipynb
      - file: notebooks/qian2016/04_longitudinal_model.ipynb
      - file: notebooks/qian2016/05_biomarkers.ipynb
      - file: notebooks/qian2016/06_real_tumours.ipynb
  - caption: "He 2020: fused omics"
    chapters:
      - file: notebooks/he2020/01_fuse_omics.ipynb
      - file: notebooks/he2020/02_signature.ipynb
      - file: notebooks/he2020/03_network.ipynb
      - file: notebooks/he2020/04_larger_panel.ipynb
  - caption: The verdict
    chapters:
      - file: notebooks/verdict/01_leaderboard.ipynb
      - file: notebooks/verdict/02_external_panel.ipynb
      - file: notebooks/verdict/03_findings.ipynb
      - file: notebooks/verdict/04_other_readings.ipynb
  - caption: Your data
    chapters:
      - file: notebooks/your_data/01_audit.ipynb
      - file: notebooks/your_data/02_score.ipynb
      - file: notebooks/your_data/03_validate.ipynb
      - file: notebooks/your_data/04_colonies.ipynb
      - file: notebooks/your_data/05_plan.ipynb
  - caption: Guide
    chapters:
      - file: book/guide/install
      - file: book/guide/rerun
      - file: book/guide/editions
      - file: book/guide/own_data
      - file: book/guide/raw_data
      - file: book/guide/scans
      - file: book/guide/audit
      - file: book/guide/score
      - file: book/guide/validate
      - file: book/guide/whole_path
      - file: book/guide/sweeps
      - file: book/guide/teaching
      - file: book/guide/limits
      - file: book/guide/troubleshooting
  - caption: Reference
    chapters:
      - file: book/reference/workflows
      - file: book/reference/glossary
      - file: book/reference/claims
      - file: book/reference/plan
      - file: book/reference/data
      - file: book/reference/parameters
      - file: book/reference/features
      - file: book/reference/api
      - file: book/reference/performance
      - file: book/reference/growth
      - file: book/reference/bibliography
