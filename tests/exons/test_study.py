from pathlib import Path

import numpy as np
import pytest

from splicewise_studies.boundaries.data import read_genes
from splicewise_studies.boundaries.exons import study_exons
from splicewise_studies.boundaries.finder_training import LabelledGene
from splicewise_studies.boundaries.measures import at_same_share, verdict_shares
from splicewise_studies.boundaries.report.numbers import reproduced_numbers
from splicewise_studies.boundaries.sites import study_sites
from splicewise_studies.boundaries.tree_growing import TreeSettings
from splicewise_studies.common.comparison import compare, read_comparison
from splicewise_studies.common.genie import read_genie

PUBLISHED = Path(__file__).parents[2] / "resources/published/boundaries.tsv"


def test_the_papers_four_figures_from_its_donor_test_counts():
    # Table 2: the negative rules hold 10 real sites among 676, of 229 real and 749 false.
    real = np.repeat([True, False, True, False], [10, 666, 219, 83])
    shares = verdict_shares(real, np.arange(978) >= 676)
    paper = {"real_kept": 96, "false_removed": 89, "error_rate": 1.5, "precision": 73}
    assert shares == pytest.approx(paper, abs=0.5)


def test_a_matched_cut_off_keeps_ties_and_never_fewer_real_sites():
    real, reference = np.array([1, 1, 1, 0, 0], bool), np.array([1, 0, 1, 1, 1], bool)
    matched = at_same_share(real, np.array([9, 5, 5, 5, 1]), reference)
    assert (matched["real_kept"], matched["false_left"]) == (100, 1)


def test_alternative_ends_make_true_exons_but_a_retained_intron_does_not():
    sites = {"acceptor": np.array([100, 110, 400]), "donor": np.array([200, 210, 500])}
    gene = LabelledGene(np.empty(0, np.uint8), sites, {}, 0)
    starts, ends = np.array([[100, 210], [110, 200], [400, 500], [100, 500], [101, 200]]).T
    assert gene.is_exon(starts, ends).tolist() == [True, True, True, False, False]


@pytest.fixture(scope="module")
def tables(mirror):
    genes = read_genes(mirror / "genie.zip", None, seed=1)
    names = [gene.name for gene in read_genie(mirror / "genie.zip")]
    archives = {"donor": mirror / "EI_true.zip", "acceptor": mirror / "IE_true.zip"}
    sites = study_sites(archives, genes, 4, TreeSettings(), seed=1)
    return sites | study_exons(genes, names, 2, TreeSettings(), 0.02, 10, seed=1)


def test_learned_trees_leave_fewer_false_sites_on_held_out_genes(tables):
    table = tables["held_out"].set_index(["model", "site"])
    assert (table.real_kept["learned"] >= table.real_kept["published"]).all()
    assert (table.false_left["learned"] < table.false_left["published"]).all()


def test_every_published_number_is_reproduced_or_explained(tables):
    paper = read_comparison(PUBLISHED)
    table = compare(paper, reproduced_numbers(tables))
    assert paper.item.is_unique
    assert (paper.note[table.reproduced == "NA"] != "").all()
    sites = table[table.item.str.match("Table 4: HSERPG (donor|acceptor)")]
    assert len(sites) == 4 + 14
    differing = sites.item[sites.published != sites.reproduced].str.extract(r"(\w+ \d+),")[0]
    assert differing.tolist() == ["acceptor 1288", "acceptor 1301"]
