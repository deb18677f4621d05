"""What the factor study takes from UniProt and from its own store."""

import importlib.util

import numpy as np
import pytest

from splicewise.assets.download import DownloadError, fetch_source
from splicewise.errors import DataError
from splicewise_studies.factors.sets import collect_proteins
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.uniprot import read_uniprot
from splicewise_studies.workflow.config import load_config

STREAM = r"uniprotkb/stream\?query=organism_id:9606\S*compressed=true"
ONE_PAGE = "Entry\tSequence\n" + "".join(f"P{number}\tMK\n" for number in range(500))


def test_a_failed_download_points_to_the_whole_table(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise DownloadError("no answer")

    monkeypatch.delenv("SPLICEWISE_MIRROR", raising=False)
    for mirror in (None, tmp_path):
        with pytest.raises(DataError, match=STREAM):
            fetch_source("uniprot_human", tmp_path / "downloads", mirror, refuse)


def test_one_page_is_not_taken_for_the_proteome(tmp_path):
    (tmp_path / "uniprot_human.tsv.gz").write_text(ONE_PAGE)
    with pytest.raises(DataError, match=f"has only 501 lines.*{STREAM}"):
        fetch_source("uniprot_human", tmp_path / "downloads", tmp_path, print)
    with pytest.raises(DataError, match="one page of a UniProt search"):
        read_uniprot(tmp_path / "uniprot_human.tsv.gz")


def test_other_species_get_the_same_labels_with_or_without_keywords(tmp_path, pytestconfig):
    rows = [
        ("Entry", "Sequence", "Gene Ontology IDs", "Keywords"),
        ("P1", "MK", "GO:0008380", "Spliceosome"),
        ("P2", "MR", "GO:0003723", ""),
        ("P3", "MS", "", "RNA-binding"),
    ]
    for width in (3, 4):
        (tmp_path / f"{width}.tsv").write_text("\n".join("\t".join(r[:width]) for r in rows))
    settings = load_config(pytestconfig.rootpath / "config", {})["factors"]
    others = {"mouse": tmp_path / "3.tsv", "rat": tmp_path / "4.tsv"}
    proteins = collect_proteins(tmp_path / "4.tsv", None, others, settings).set_index("species")
    for species in others:
        assert proteins["set"][species].tolist() == ["independent", "negative"]


def test_the_store_computes_again_when_the_code_changes(tmp_path):
    def stored(version, code):
        file = tmp_path / f"{version}.py"
        file.write_text(f"import numpy\ndef compute(cost):\n    return {{'x': {code}}}\n")
        spec = importlib.util.spec_from_file_location(version, file)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return Store(tmp_path / "store").get("pssm", ["MKL"], module.compute)["x"]

    first = stored("first", "numpy.random.default_rng().random(3)")
    assert np.array_equal(stored("laid_out_anew", "(numpy.random.default_rng()).random(3)"), first)
    assert stored("changed", "numpy.array(2)") == 2
