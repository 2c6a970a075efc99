import base64
import re

from matplotlib.figure import Figure

from radiobook.records import download_link
from radiobook.report.figure_files import figure_files


def drawn():
    figure = Figure(layout="constrained")
    figure.subplots().set(xlabel="Dose in gray")
    return figure_files(figure, simulated=True)


def test_vector_files_keep_text_as_text_and_the_stamp_of_a_simulation():
    files = drawn()
    assert b">Dose in gray</text>" in files["svg"] and b">SIMULATED DATA</text>" in files["svg"]
    assert b"/CIDFontType2" in files["pdf"] and b"/Type3" not in files["pdf"]
    assert files == drawn()


def test_a_csv_with_greek_letters_is_marked_for_excel():
    def downloaded(text):
        link = download_link("a.csv", text.encode())
        return base64.b64decode(re.search(r'base64,([^"]*)', link)[1])

    assert downloaded("α,1") == "α,1".encode("utf-8-sig") and downloaded("a,1") == b"a,1"
