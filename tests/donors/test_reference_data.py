"""Checks against HS3D, GENIE and MaxEntScan, which need the mirror."""

import math
import zipfile

import numpy as np
import pytest

from splicewise.evaluation.curves import auc_roc
from splicewise.evaluation.folds import assign_folds, cross_validate
from splicewise.formats.dna import decode, encode
from splicewise.genome.motifs import CORE, SITES
from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.maxentscan import load_maxentscan, published_donor_scorers
from splicewise.training.fitting import MaximumEntropy
from splicewise_studies.common.genie import read_genie
from splicewise_studies.common.hs3d import read_hs3d
from splicewise_studies.donors.sae_alone import compare_windows, estimate_thresholds
from splicewise_studies.donors.sampling import Design, draw_false, paper_window, scorable
from splicewise_studies.donors.site_sets import from_hs3d


@pytest.fixture(scope="module")
def hs3d(mirror):
    return {
        site: from_hs3d(site, mirror / f"{prefix}_true.zip", mirror / f"{prefix}_false_1.zip")
        for site, prefix in zip(SITES, ("EI", "IE"), strict=True)
    }


@pytest.fixture(scope="module")
def maxentscan(mirror):
    return load_maxentscan(mirror / "maxentscan.zip")


@pytest.mark.parametrize(
    ("name", "records", "whole", "loci", "start", "motif"),
    [
        ("EI_true", 2796, 2796, 622, 70, "GT"),
        ("EI_false_1", 90924, 90923, 125, 70, "GT"),
        ("IE_true", 2880, 2880, 651, 68, "AG"),
        ("IE_false_1", 90916, 90915, 94, 68, "AG"),
    ],
)
def test_hs3d_is_read_whole(mirror, name, records, whole, loci, start, motif):
    sites = read_hs3d(mirror / f"{name}.zip")
    assert (sites.records, len(sites.windows), len(set(sites.loci))) == (records, whole, loci)
    assert (sites.windows[:, start : start + 2] == encode(motif)).all()


def test_genie_is_read_whole(mirror):
    genes = {gene.name: gene for gene in read_genie(mirror / "genie.zip")}
    assert (len(genes), sum(len(gene.donors) for gene in genes.values())) == (462, 2381)
    gene = genes["HSERPG"]
    assert {decode(gene.bases[at : at + 2]) for at in gene.donors} == {"GT"}
    assert {decode(gene.bases[at - 2 : at]) for at in gene.acceptors} == {"AG"}


def test_maxentscan_gives_all_published_donor_scores(mirror, maxentscan):
    rows = [
        line.split()
        for line in (mirror / "scored_splice_sites.txt").read_text().strip().split("\n")
    ]
    windows = np.array([encode(row[0]) for row in rows])
    published = np.array([row[2::2] for row in rows], dtype=float)
    assert len(np.unique(windows, axis=0)) == 16384
    assert np.abs(maxentscan.scorers["donor"].score_windows(windows) - published[:, 0]).max() < 0.01
    scorers = published_donor_scorers(mirror / "scored_splice_sites.txt").values()
    assert np.allclose(np.column_stack([s.score_windows(windows) for s in scorers]), published)


def test_score_prints_what_maxentscan_prints(mirror, run, monkeypatch, tmp_path):
    monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path))
    for site, expected in (
        ("donor", "cagGTAAGT\t10.86\nCAGGCAAGT\t3.10\n"),
        ("acceptor", "ttccaaacgaacttttgtAGgga\t2.89\n"),
    ):
        windows = "\n".join(expected.split()[::2])
        assert run("score", "--site", site, "--model", "maxentscan", stdin=windows).out == expected


def test_maxentscan_acceptors_keep_double_precision(mirror, maxentscan):
    with zipfile.ZipFile(mirror / "maxentscan.zip") as archive:
        tables = [archive.read(n).split() for n in sorted(archive.namelist()) if "me2x3acc" in n]
    slices = [(0, 7), (7, 14), (14, 21), (4, 11), (11, 18), (4, 7), (7, 11), (11, 14), (14, 18)]
    flanks = np.random.default_rng(0).integers(4, size=(200, 21), dtype=np.uint8)
    expected = []
    for row in flanks:
        digits = "".join(map(str, row))
        ratios = [float(t[int(digits[a:b], 4)]) for t, (a, b) in zip(tables, slices, strict=True)]
        consensus = 0.9903 / 0.27 * 0.9905 / 0.23
        expected.append(math.log2(consensus * math.prod(ratios[:5]) / math.prod(ratios[5:])))
    windows = np.insert(flanks, [18, 18], encode("AG"), axis=1)
    assert maxentscan.scorers["acceptor"].score_windows(windows) == pytest.approx(
        expected, abs=1e-12
    )


@pytest.mark.parametrize("site", SITES)
def test_our_maxent_keeps_up_with_maxentscan_on_held_out_genes(hs3d, maxentscan, site):
    sites = draw_false(scorable(hs3d[site], CORE[site]), 15000, np.random.default_rng(0))
    windows, folds = sites.cut(CORE[site]), assign_folds(sites.labels, 10, 0, sites.genes)
    bar = auc_roc(sites.labels, maxentscan.scorers[site].score_windows(windows)) - 0.005
    refitted = cross_validate(MaximumEntropy(site), windows, sites.labels, folds)
    assert auc_roc(sites.labels, refitted) > bar
    assert auc_roc(sites.labels, load_model("maxent").scorers[site].score_windows(windows)) > bar


@pytest.mark.parametrize(
    ("sides", "true", "false", "threshold", "area"),
    [
        ((3, 4), 770, 12805, 4.1, 0.959),
        ((2, 6), 1398, 34010, 5.6, 0.966),
        ((3, 6), 1966, 59096, 7.3, 0.969),
        ((3, 7), 2342, 74140, 8.7, 0.969),
        ((4, 7), 2538, 80346, 9.8, 0.968),
    ],
)
def test_table_1_agrees_with_an_independent_implementation(
    hs3d, sides, true, false, threshold, area
):
    window, design = paper_window(sides), Design(seed=1, draws=10, folds=10)
    areas = compare_windows(hs3d["donor"], [window], design)["areas"]
    thresholds = estimate_thresholds(hs3d["donor"], [(window, 1)], 1000, 0.6, design)
    assert (set(areas["true"]), set(areas["unique_false"])) == ({true}, {false})
    assert areas["auc_roc"].mean() == pytest.approx(area, abs=0.006)
    assert thresholds["threshold"].mean() == pytest.approx(threshold, abs=0.4)
