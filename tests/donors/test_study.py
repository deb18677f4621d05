import json
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from splicewise.errors import DataError
from splicewise.formats.dna import decode, encode
from splicewise_studies.common.comparison import read_comparison
from splicewise_studies.donors.association import association_matrix, correlation_matrix
from splicewise_studies.donors.baselines import compare_at_ratios, compare_on_test_set, make_field
from splicewise_studies.donors.comparison import compare_with_paper
from splicewise_studies.donors.description import count_sites, similarity
from splicewise_studies.donors.sae_alone import compare_windows, estimate_thresholds
from splicewise_studies.donors.sampling import Design, draw_false, paper_window, unique
from splicewise_studies.donors.site_sets import KEPT, from_fasta
from splicewise_studies.donors.sources import collect_sites

ROOT = Path(__file__).parents[2]
WINDOW = paper_window([3, 6])
DESIGN = Design(seed=1, draws=1, folds=2)


@pytest.fixture(scope="module")
def sets():
    demo = ROOT / "resources/demo"
    files = {"genome": f"{demo}/chrX_excerpt.fa.gz", "annotation": f"{demo}/chrX_excerpt.bed.gz"}
    sites = {"source": "genome", "most_false": 20000}
    return collect_sites(files, sites, {"source": "held_out", "share": 0.25}, seed=1)


def write_fasta(path, sites):
    records = zip(sites.genes, sites.windows, strict=True)
    path.write_text("".join(f">gene{gene} site\n{decode(window)}\n" for gene, window in records))
    return str(path)


def test_association_follows_the_papers_two_equations():
    windows = np.random.default_rng(0).choice(4, (200, 3), p=[0.5, 0.2, 0.2, 0.1]).astype(np.uint8)
    matrix = association_matrix(np.vstack([windows, encode("ANA")]))
    for i, s, j, t in product(range(3), range(4), repeat=2):
        first, second = windows[:, i] == s, windows[:, j] == t
        counts = first.sum() * second.sum()
        expected = (first & second).sum() / np.sqrt(counts)
        if i == j and s != t:
            expected = -np.sqrt(counts / ((~first).sum() * (~second).sum()))
        assert matrix[4 * i + s, 4 * j + t] == pytest.approx(expected)
    indicators = np.eye(4)[windows].reshape(200, 12)
    assert correlation_matrix(windows) == pytest.approx(np.corrcoef(indicators.T))


def test_sites_from_a_genome_are_canonical_and_test_genes_are_held_out(sets):
    assert {decode(window[20:22]) for window in sets["donor"].windows} == {"GT"}
    assert {decode(window[18:20]) for window in sets["acceptor"].windows} == {"AG"}
    assert not set(sets["donor"].genes) & set(sets["test"].genes)
    assert sets["acceptor"].labels.sum() > 1500


def test_the_redundancy_check_keeps_each_window_once_and_true_ones_as_true(sets):
    def words(sites, real):
        return [decode(row) for row in sites.cut(WINDOW)[sites.labels == real]]

    donors, kept = sets["donor"], unique(sets["donor"], WINDOW)
    true = set(words(donors, True))
    assert sorted(words(kept, True)) == sorted(true)
    assert sorted(words(kept, False)) == sorted(set(words(donors, False)) - true)


def test_similarity_accounts_for_every_pair(sets):
    table = similarity(sets["donor"], WINDOW, DESIGN)
    totals, count = table.groupby(["kind", "other"])["partners"].sum(), table["sites"][0]
    assert totals.tolist() == pytest.approx([count - 1, count, count, count - 1])
    assert not table.query("matches == 9")["partners"].any()


def test_shuffled_labels_leave_nothing_to_learn(sets):
    rng = np.random.default_rng(0)
    sites = draw_false(sets["donor"], 4000, rng)
    sites.labels[:] = rng.permutation(sites.labels)
    areas = compare_at_ratios(sites, True, [1], 1, make_field([3, 6], 175), DESIGN)["areas"]
    assert areas["auc_roc"].tolist() == pytest.approx([0.5] * 5, abs=0.04)


def test_a_result_depends_on_the_seed_but_not_on_what_else_is_run(sets):
    def area(windows, seed):
        tables = compare_windows(sets["donor"], windows, DESIGN._replace(seed=seed))
        return tables["areas"]["auc_roc"].iloc[-1]

    assert area([WINDOW], 1) == area([paper_window([2, 4]), WINDOW], 1) != area([WINDOW], 2)


def test_every_published_number_gets_a_reproduced_one(sets):
    donors, field, ratios = sets["donor"], make_field([3, 6], 175), [1, 2.5, 5, 7.5]
    windows = [paper_window(sides) for sides in ([3, 4], [2, 6], [3, 6], [3, 7], [4, 7])]
    tables = {
        "counts": count_sites(sets),
        "similarity": similarity(donors, WINDOW, DESIGN),
        "window_areas": compare_windows(donors, windows, DESIGN)["areas"],
        "thresholds": estimate_thresholds(donors, [(w, 1) for w in windows], 1, 0.6, DESIGN),
        "test_areas": compare_on_test_set(donors, sets["test"], field, DESIGN)["areas"],
    }
    for copies in ("unique", "redundant"):
        found = compare_at_ratios(donors, copies == "redundant", ratios, 1, field, DESIGN)
        tables |= {f"{copies}_{name}": table for name, table in found.items()}
    published = read_comparison(ROOT / "resources/published/donors.tsv")
    values = compare_with_paper(published, tables, "-3..+6").set_index("item")["reproduced"]
    assert len(values) == len(published)
    assert "NA" not in set(values)
    same_sites = values[["Table 1: AUC-ROC (%), -3..+6", "Table 3: AUC-ROC of SAE, 1:1"]]
    assert float(same_sites.iloc[0]) / 100 == pytest.approx(float(same_sites.iloc[1]), abs=1e-4)


def test_fasta_sites_keep_their_genes_and_a_wrong_junction_is_named(sets, tmp_path):
    donors = sets["donor"]
    copies = donors.take(np.tile(np.flatnonzero(~donors.labels), 2))  # Over one block of the reader
    true = write_fasta(tmp_path / "true.fa", donors.take(donors.labels))
    false = write_fasta(tmp_path / "false.fa", copies)
    read = from_fasta("donor", true, false, KEPT.before)
    assert (read.windows[~read.labels] == copies.windows).all()
    pairs = set(zip(read.genes[~read.labels], copies.genes, strict=True))
    assert len(pairs) == len(set(copies.genes))
    for junction in (19, 70):
        with pytest.raises(DataError, match="check the setting `junction`"):
            from_fasta("donor", true, false, junction)
    with pytest.raises(DataError, match=r"asks for 999,999 false donors but has only"):
        draw_false(read, 999_999, np.random.default_rng(0))


def test_the_workflow_runs_on_a_users_sites_and_reruns_only_what_a_setting_affects(sets, tmp_path):
    donors = draw_false(sets["donor"], 5000, np.random.default_rng(0))
    sites = {
        "source": "fasta",
        "true_donors": write_fasta(tmp_path / "my true.fa", donors.take(donors.labels)),
        "false_donors": write_fasta(tmp_path / "false.fa", donors.take(~donors.labels)),
        "junction": KEPT.before,
    }
    own = {"sites": sites, "test": {"source": "none"}, "pretrained": False, "draws": 1, "folds": 2}
    own |= {"window": [3, 4], "other_windows": [], "ratios": [2]}
    own |= {"gene_folds_ratio": 2, "heat_map_window": [4, 6]}

    def snakemake(*options, **changes):
        settings = {"studies": ["donors"], "donors": own | changes}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump(settings))
        command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c1", "donors"]
        done = subprocess.run(
            [*command, *options, "--configfile", "own.yaml"],
            cwd=tmp_path,
            env=os.environ | {"SPLICEWISE_MIRROR": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return set(re.findall(r"^donors_(\w+) +\d+$", done.stdout + done.stderr, re.MULTILINE))

    snakemake()
    results = tmp_path / "results/donors"
    section = json.loads((results / "section.json").read_text())
    assert "my true.fa" in section["data"]
    assert not (results / "comparison.tsv").exists()
    areas = pd.read_csv(results / "tables/table3.tsv", sep="\t")
    assert areas["Method"].tolist() == ["SAE", "MEM", "MDD", "MM1", "WMM"]
    assert areas["AUC-ROC"].between(0.93, 0.99).all()
    assert snakemake("-n", threshold_share=0.5) == {"thresholds", "report"}
