"""Programs written for 0.1.0 still run, and what it stored still opens."""

import json
import pkgutil
import shutil
from pathlib import Path

import pandas as pd
import pytest

from radiobook import datasets
from radiobook.methods.rank_model import RankModel
from radiobook.report.findings import read_claims
from tests.runner.commands import published, run

HERE = Path(__file__).parent
CHAPTER = "zhang2014/01_select_genes"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(HERE / "outputs.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def as_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("page", "printed"), [("rerun", "Gain over the mean"), ("audit", "nested")]
)
def test_the_guides_examples_run_unchanged(page, printed, capsys):
    exec((HERE / "examples" / f"{page}.txt").read_text(), {})
    assert printed in capsys.readouterr().out


def test_every_name_on_the_api_page_imports():
    missing = []
    for name in (HERE / "api_names.txt").read_text().split():
        try:
            pkgutil.resolve_name(name)
        except ImportError, AttributeError:
            missing.append(name)
    assert missing == []


def test_a_model_gives_the_same_scores():
    expected = pd.read_csv(HERE / "model_scores.csv", index_col=0)["score"]
    lines = datasets.expression("nci60-u133a").data.loc[expected.index]
    scores = RankModel.from_json((HERE / "model.json").read_text()).apply(lines)["score"]
    assert list(scores) == pytest.approx(list(expected))


def test_an_output_folder_stays_whole_when_a_chapter_is_added(stored):
    out = Path("results")
    claims, table = as_text(out / "claims.csv"), published(out)[Path(CHAPTER, "signature.csv")]
    provenance = json.loads((out / "provenance.json").read_text())["chapters"][CHAPTER]
    assert len(read_claims(out / "claims.csv")) == len(claims) > 0

    run("run", "foundations/01", "-p", "fractions", 20, "--out", out)
    assert (out / CHAPTER / "signature.csv").read_bytes() == table
    now = as_text(out / "claims.csv")
    assert (
        now[now["id"].isin(claims["id"])][claims.columns].values.tolist() == claims.values.tolist()
    )
    chapters = json.loads((out / "provenance.json").read_text())["chapters"]
    assert len(chapters) == 2
    assert provenance.items() <= chapters[CHAPTER].items()
    assert "Edition: not recorded" in (out / "html" / "notebooks" / f"{CHAPTER}.html").read_text()


def test_a_sweep_is_extended_with_its_parameter_file(stored):
    before = as_text("sweep/claims.csv")
    (given,) = json.loads(Path("sweep/provenance.json").read_text())["runs"]
    Path("grid.yml").write_text((HERE / "grid.yml").read_text().replace("0.1", "0.1, 0.2"))
    run("sweep", CHAPTER, "grid.yml", "-f", HERE / "settings.yml", "--out", "sweep")

    after = as_text("sweep/claims.csv")
    assert list(after.columns[: before.shape[1]]) == list(before.columns)
    assert set(after["fdr"]) == {"0.1", "0.2"}
    assert set(before["id"]) <= set(after["id"])
    first, _ = json.loads(Path("sweep/provenance.json").read_text())["runs"]
    assert given["parameters"].items() <= first["parameters"].items()
