import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from radiobook import datasets
from radiobook.datasets import downloads, registry
from radiobook.errors import InputError
from tests.datasets.loopback import CutShort, Unmeasured

CASES = Path(__file__).parents[1] / "cases" / "outcomes"
GSM = ["GSM1", "GSM2", "GSM3", "GSM4"]
PROBES = ["201746_at", "201983_s_at", "202431_s_at"]
GENES = ["TP53", "EGFR", "MYC"]
VALUES = np.array([[7.5, 8.5, 6.25, 7.25], [9.5, 3.5, 4.25, 5.75], [10.5, 11.5, 9.25, 8.75]])


def matrix(platform="GPL96", probes=PROBES, titles=GSM, characteristics=()):
    def row(first, cells):
        return "\t".join([first, *(f'"{cell}"' for cell in cells)])

    lines = [
        row("!Series_title", ["A study"]),
        row("!Sample_title", titles),
        row("!Sample_geo_accession", GSM),
        *(row("!Sample_characteristics_ch1", cells) for cells in characteristics),
        row("!Sample_platform_id", [platform] * 4),
        "!series_matrix_table_begin",
        row('"ID_REF"', GSM),
        *("\t".join([f'"{p}"', *map(str, v)]) for p, v in zip(probes, VALUES, strict=False)),
        "!series_matrix_table_end\n",
    ]
    return gzip.compress("\n".join(lines).encode())


def annotation(probes):
    rows = [f"{probe}\t{gene}" for probe, gene in zip(probes, GENES, strict=True)]
    table = ["!platform_table_begin", "ID\tGene symbol", *rows, "!platform_table_end\n"]
    return "\n".join(["^Annotation", *table]).encode()


def publish(server, stem, content):
    series = stem.partition("-")[0]
    folder = f"/geo/series/{series[:-3]}nnn/{series}/matrix"
    server.files[f"{folder}/{stem}_series_matrix.txt.gz"] = content


def assert_read(dataset):
    expected = pd.DataFrame(VALUES.T, GSM, GENES)
    pd.testing.assert_frame_equal(dataset.data[GENES], expected, check_names=False)


def test_an_accession_is_annotated_by_its_platform_and_works_offline_once_fetched(server):
    # Numeric probe names, as Agilent's are, must not pass for Entrez ids.
    probes = ["1", "2", "9"]
    server.files["/geo/series/GSE12nnn/GSE12345/matrix/GSE12345_series_matrix.txt.gz"] = matrix(
        "GPL6480", probes
    )
    server.files["/geo/platforms/GPL6nnn/GPL6480/annot/GPL6480.annot.gz"] = gzip.compress(
        annotation(probes)
    )
    path, _ = registry.fetch("GSE12345")
    server.requests.clear()
    dataset = datasets.expression("gse12345")
    assert_read(dataset)
    assert (dataset.name, dataset.origin, dataset.original_for) == ("GSE12345", "real", ())
    assert_read(datasets.expression(path))
    assert server.requests == []


def test_a_platform_without_geos_annotation_falls_back_on_its_own_table(server):
    probes = ["A_1", "A_2", "A_3"]
    server.files["/geo/series/GSEnnn/GSE7/matrix/GSE7_series_matrix.txt.gz"] = matrix(
        "GPL9", probes
    )
    with pytest.raises(InputError, match="no annotation for the platform GPL9"):
        datasets.expression("GSE7")
    server.files["/geo/query/acc.cgi?acc=GPL9&targ=self&view=data&form=text"] = annotation(probes)
    assert_read(datasets.expression("GSE7"))


ANNOT = "/geo/platforms/GPLnnn/GPL9/annot/GPL9.annot.gz"
SOFT = "/geo/query/acc.cgi?acc=GPL9&targ=self&view=data&form=text"
SPOTS = ["A_1", "A_2", "A_3"]


def test_a_forbidden_annotation_falls_to_the_soft_file(server):
    publish(server, "GSE1000", matrix("GPL9", SPOTS))
    server.files |= {ANNOT: 403, SOFT: annotation(SPOTS)}
    assert_read(datasets.expression("GSE1000"))


@pytest.mark.parametrize(
    "content",
    [matrix(), matrix("GPL9", GENES), matrix("GPL9", [])],
    ids=["shipped", "symbols", "sequencing"],
)
def test_an_annotation_that_would_not_be_read_is_not_fetched(server, content):
    publish(server, "GSE1000", content)
    assert len(registry.fetch("GSE1000")) == len(server.requests) == 1


@pytest.mark.parametrize("file", ["GSE1000_series_matrix.txt.gz", "GPL9.soft"])
@pytest.mark.parametrize("fault", ["cut", "cut, then packed", "error text"])
def test_what_does_not_parse_is_never_kept_and_is_fetched_again(server, file, fault):
    publish(server, "GSE1000", matrix("GPL9", SPOTS))
    server.files[SOFT] = annotation(SPOTS)
    address = SOFT if file == "GPL9.soft" else next(iter(server.files))
    good = server.files[address]
    text = good if file == "GPL9.soft" else gzip.decompress(good)
    bad = {"cut": good[:-25], "cut, then packed": gzip.compress(text[:-30])}.get(fault, b"Error 17")
    cached = downloads.download_folder() / "geo" / file

    server.files[address] = Unmeasured(bad)
    with pytest.raises(InputError, match=f"Could not download {file}"):
        registry.fetch("GSE1000")
    assert not cached.exists()

    cached.write_bytes(bad)
    with pytest.raises(InputError, match=r"The copy .* is damaged"):
        registry.fetch("GSE1000")
    server.files[address] = good
    assert_read(datasets.expression("GSE1000"))
    assert cached.read_bytes() == good


def test_an_error_page_is_not_kept_as_the_list_of_matrices(server):
    listing = b"<html>GSE1000-GPL96_series_matrix.txt.gz</html>"
    server.files["/geo/series/GSE1nnn/GSE1000/matrix/"] = [b"<html>Busy</html>"] * 3 + [listing]
    for message in ("Could not download", "Give one of: GSE1000-GPL96"):
        with pytest.raises(InputError, match=message):
            registry.fetch("GSE1000")


def test_a_series_on_several_platforms_offers_them(server):
    names = [f"GSE1000-{platform}_series_matrix.txt.gz" for platform in ("GPL96", "GPL97")]
    links = "".join(f'<a href="{name}">{name}</a>' for name in names)
    server.files["/geo/series/GSE1nnn/GSE1000/matrix/"] = f"<html>{links}</html>".encode()
    publish(server, "GSE1000-GPL96", matrix())
    for accession in ("GSE1000", "GSE1000-GPL5"):
        with pytest.raises(InputError, match="Give one of: GSE1000-GPL96, GSE1000-GPL97"):
            datasets.expression(accession)
    assert_read(datasets.expression("GSE1000-GPL96"))


def test_a_named_platform_must_be_that_of_the_only_matrix(server):
    publish(server, "GSE1000", matrix())
    assert_read(datasets.expression("GSE1000-GPL96"))
    with pytest.raises(InputError, match="has no samples on GPL570"):
        datasets.expression("GSE1000-GPL570")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (404, "Check the accession"),
        (b"<html>Service unavailable</html>", "web page"),
        (CutShort(matrix()), "broke off"),
        (matrix()[:-30], "damaged"),
        (matrix(probes=[]), "supplementary files"),
    ],
    ids=["absent", "html", "cut", "damaged", "sequencing"],
)
def test_a_series_that_cannot_be_had_is_named_with_the_cause(server, content, cause):
    publish(server, "GSE1000", content)
    with pytest.raises(InputError, match=cause) as error:
        datasets.expression("GSE1000")
    assert "GSE1000" in str(error.value)


def test_characteristics_written_as_equations_give_survival():
    table = datasets.clinical(CASES / "eq_series_matrix.txt").data
    assert (len(table), table["event"].sum(), table["time"].iloc[0]) == (20, 10, 81.2)


def test_a_reference_channel_does_not_describe_the_patients():
    table = datasets.clinical(CASES / "ch2_samekey_series_matrix.txt").data
    assert list(table["age"]) == list(range(40, 60))
    assert list(table["stage"]) == [3, 2] * 10


def test_characteristics_are_read_by_key_wherever_they_stand(server):
    times = [f"overall survival (months): {time}" for time in (10, 20, 30, 40)]
    states = [f"vital status: {state}" for state in ("dead", "alive", "dead", "dead")]
    shifted = [times[:2] + states[2:], states[:2] + times[2:]]
    publish(server, "GSE1000", matrix(probes=[], characteristics=shifted))
    table = datasets.clinical("GSE1000").data
    assert table[["time", "event"]].to_numpy().tolist() == [[10, 1], [20, 0], [30, 1], [40, 1]]


@pytest.mark.parametrize(
    ("stem", "text", "dead", "alive", "months"),
    [
        ("GSE4271-GPL96", "Age: 50; Survival (weeks): {}; Censor: {}", "no", "yes", 7 / 30.44),
        ("GSE4412-GPL96", "survival time: {}; living: {}", "DECEASED", "ALIVE", 1 / 30.44),
        ("GSE17260", "overall survival (m): {}; death (1): {}", "1", "0", 1),
        (
            "GSE17537",
            "overall survival follow-up time: {}; overall_event (death from any cause): {}",
            "death",
            "no death",
            1,
        ),
    ],
)
def test_the_papers_cohorts_know_their_survival_fields(server, stem, text, dead, alive, months):
    cells = map(text.format, (100, 200, 300, 400), (dead, alive, dead, dead), strict=True)
    publish(server, stem, matrix(characteristics=[list(cells)]))
    cohort = datasets.clinical(stem.partition("-")[0])
    assert list(cohort.data["event"]) == [1, 0, 1, 1]
    np.testing.assert_allclose(cohort.data["time"], np.arange(100, 500, 100) * months, rtol=1e-3)
    assert cohort.original_for == ("zhang2014",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Survival (weeks): 9; Censor: maybe", "holds 'maybe'"), ("Age: 50", "no characteristic")],
)
def test_fields_other_than_expected_are_not_guessed(server, text, cause):
    publish(server, "GSE4271-GPL96", matrix(characteristics=[[text] * 4]))
    with pytest.raises(InputError, match=cause):
        datasets.clinical("GSE4271")


def test_a_cohort_without_deposited_survival_points_to_the_supplement(server):
    publish(server, "GSE9891", matrix(titles=["X49", "X50", "X51", "X52"]))
    with pytest.raises(InputError, match="supplement"):
        datasets.clinical("GSE9891")
    own = pd.DataFrame({"ID": [52, 49, 50], "time_months": [3, 8, 5], "event": [1, 0, 1]})
    expression, clinical = datasets.align(
        datasets.expression("GSE9891"), datasets.clinical(own), minimum=3
    )
    assert dict(zip(clinical.data["time"], expression.data["TP53"], strict=True)) == {
        8: 7.5,
        5: 8.5,
        3: 7.25,
    }


def test_replicate_arrays_are_averaged_and_find_their_sf2(server):
    titles = ["BR:MCF7 [a]", "BR:MCF7 [b]", "LE:K-562 [a]", "RE:786-0 [a]"]
    probes = ["1552256_a_at", "1552257_a_at", "1552258_at"]
    publish(server, "GSE32474", matrix("GPL570", probes, titles))
    server.files["/geo/platforms/GPLnnn/GPL570/annot/GPL570.annot.gz"] = annotation(probes)
    expression, sf2 = datasets.align(
        datasets.expression("GSE32474"), datasets.response("nci60-sf2"), minimum=3
    )
    pairs = dict(zip(sf2.data["response"], expression.data["TP53"], strict=True))
    assert pairs == {0.576: 8.0, 0.05: 6.25, 0.66: 7.25}


def test_the_irradiation_series_gives_its_hours(server):
    titles = ["GM06985_0hr", "GM06985_2hr", "GM06985 6 hours", "GM12812_0hr_rep2"]
    publish(server, "GSE26835", matrix(titles=titles))
    assert list(datasets.samples("GSE26835").data["hours"]) == [0, 2, 6, 0]


@pytest.mark.parametrize("role", ["expression", "copy_number", "methylation"])
def test_a_cellminer_archive_is_downloaded_and_read(server, role):
    name = f"cellminer-{role.replace('_', '-')}"
    lines = ["BR:MCF7", "LE:K-562", "RE:786-0", "LC:A549/ATCC"]
    values = VALUES / 16
    rows = [[f"Title {row}"] for row in range(10)]
    rows.append(["Gene name d", "Entrez gene id e", "Chromosome f", "Cytoband f", *lines])
    for gene, entrez, numbers in zip(GENES, (7157, 1956, 4609), values, strict=True):
        rows.append([gene, entrez, 7, "7p11", *numbers])
    rows[-1][-1] = "-"
    (file,) = registry.entries()[name].files
    workbook, archive = io.BytesIO(), io.BytesIO()
    pd.DataFrame(rows).to_excel(workbook, header=False, index=False)
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("output/notes.txt", "Not the table")
        packed.writestr(f"output/{file.partition('nci60_')[2][:-4]}.xlsx", workbook.getvalue())
        packed.writestr("output/documentation/NCI60_CELL_LINE_METADATA.xls", "Not the table")
        packed.writestr("output/documentation/about.html", "<html></html>")
    server.files[f"/{file}"] = [Unmeasured(archive.getvalue()[:-40]), archive.getvalue()]
    dataset = getattr(datasets, role)(name)
    values[-1, -1] = np.nan
    np.testing.assert_allclose(dataset.data[GENES], values.T)
    assert dataset.original_for == ("he2020",)


def test_a_real_series_reads_the_same_by_accession_and_from_its_soft_file(samples, server):
    soft = samples / "geo" / "GSE51280_family.soft.gz"
    publish(server, "GSE51280", (samples / "geo" / "GSE51280_series_matrix.txt.gz").read_bytes())
    query = "/geo/query/acc.cgi?acc=GPL17590&targ=self&view=data&form=text"
    server.files[query] = gzip.decompress(soft.read_bytes()).partition(b"^SAMPLE")[0]
    by_accession = datasets.expression("GSE51280").data
    assert "ESR1" in by_accession
    assert by_accession.shape == (24, 122)
    pd.testing.assert_frame_equal(by_accession, datasets.expression(soft).data, check_like=True)
