import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from splicewise.errors import DataError
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.maxentscan import load_maxentscan
from splicewise.variants import score
from splicewise.variants.evidence import Evidence
from splicewise_studies.report.section import Section
from splicewise_studies.variants import compare, evaluation, labelled
from splicewise_studies.variants.assays import read_donor_assay, read_variant_assay
from splicewise_studies.variants.report import write_section
from splicewise_studies.variants.report_labelled import add_labelled

DONORS = (
    "ss\ta_9nt\ta_9nt_stderr\nCAGGUAAGU\t100\t1\nAAGGUAUGU\t60\t1\nCCCGUCCCC\t1\t1\nCAGGCAAGU\t\t\n"
)


def other_strand(sequence):
    return decode(reverse_complement(encode(sequence)))


@pytest.fixture
def models():
    return {
        "maxent": load_model("maxent"),
        "sae": load_model("sae"),
        "maxentscan": load_model("mm1"),
    }


@pytest.fixture
def assay(locus, tmp_path):
    """The same variants of one exon, once on each strand of a chromosome."""
    sense, rows = locus.sequence[500:820], []
    for at, measured in ((220, -90), (224, -40), (99, -80), (160, 2), (40, -1)):
        ref, alt = sense[at], "A" if sense[at] != "A" else "C"
        rows.append(("+", 901 + at, ref, alt, measured))
        rows.append(("-", 1220 - at, other_strand(ref), other_strand(alt), measured))
    table = pd.DataFrame(
        rows, columns=["strand", "hg19_variant_position", "reference", "variant", "psi"]
    )
    table.assign(start=1001, end=1120, REF_SEQ=sense).to_csv(tmp_path / "assay.csv")
    return tmp_path / "assay.csv"


def test_both_strands_of_an_assay_give_the_same_scores(assay, models):
    scored = compare.score_assay_variants(read_variant_assay(assay, "psi"), models)
    assert scored["region"][::2].tolist() == ["splice site"] * 3 + ["exon", "intron"]
    results = scored[["region", *models, compare.BASELINE]].to_numpy()
    assert (results[::2] == results[1::2]).all()
    assert np.sign(scored[compare.BASELINE][::2]).tolist() == [-1, -1, -1, 0, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",", ";", "no column 'start'"),
        ("-90", "high", "row 1: psi is 'high'"),
        ("-90", "inf", "row 1: psi is 'inf'"),
        ("+", "plus", "row 1: strand"),
        ("1120,", "1121,", "equal flanks"),
        ("1121,G", "1121,T", "variant 1 .*ref_mismatch"),
    ],
)
def test_a_faulty_assay_is_refused(assay, models, old, new, message):
    assay.write_text(assay.read_text().replace(old, new))
    with pytest.raises(DataError, match=message):
        compare.score_assay_variants(read_variant_assay(assay, "psi"), models)


def test_the_section_reports_what_was_measured(assay, models, tmp_path):
    (tmp_path / "donors.tsv").write_text(DONORS)
    donors = compare.score_donors(read_donor_assay(tmp_path / "donors.tsv"), models)
    variants = compare.score_assay_variants(read_variant_assay(assay, "psi"), models)
    tables = {
        "donors": donors,
        "donor_agreement": compare.donor_agreement(donors),
        "variants": variants,
        "variant_agreement": compare.variant_agreement(variants, 10, seed=1),
    }
    assert tables["donor_agreement"]["model"].tolist() == ["maxent", "maxentscan"]
    assert tables["donor_agreement"][["donors", "spearman", "auc"]].iloc[0].tolist() == [3, 1, 1]
    write_section(tmp_path / "section.json", tables, {"variants": "a.csv", "donors": "b.tsv"})
    findings = json.loads((tmp_path / "section.json").read_text())["findings"]
    assert f"r = {variants['maxent'].corr(variants['measured']):.2f}" in findings[0]


def test_maxentscan_has_its_known_agreement_with_the_brca2_donors(mirror):
    assay = read_donor_assay(mirror / "psi_9nt.txt").query("gene == 'BRCA2'")
    model = load_maxentscan(mirror / "maxentscan.zip")
    agreement = compare.donor_agreement(compare.score_donors(assay, {"maxentscan": model}))
    assert agreement.set_index("motif")["spearman"]["GU"] == pytest.approx(0.40, abs=0.005)


def made_up_answers(seed=1, count=3000):
    """Labels drawn from the shipped score itself, in 60 genes of each set."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        dict(zip(Evidence._fields, Evidence.of_nothing(), strict=True)), range(count)
    )
    table = table.assign(
        donor_fall=rng.exponential(2, count),
        strength=rng.normal(2, 2, count),
        core=rng.normal(0, 2, count),
        enhancers=rng.normal(0, 1, count),
        gain=rng.beta(0.2, 2, count),
        gene=rng.integers(60, size=count),
        set=np.repeat(["clinical", "mfass"], count // 2),
    )
    evidence = Evidence(*table[list(Evidence._fields)].to_numpy(float).T)
    scores = score.combine(evidence)
    positive = (rng.random(count) < scores).astype(int)
    return table.assign(
        score=scores,
        positive=positive,
        measured=score.effect(evidence),
        observed=np.where(positive, "skip", "normal"),
        consequence=np.where(np.arange(count) % 4, "exon_skipping", "donor_shift"),
        SpliceAI=rng.random(count),
    )


def test_fitting_finds_the_weights_that_made_the_labels():
    table = evaluation.weight_table(made_up_answers())
    assert table["fitted to this run"].tolist() == pytest.approx(table["shipped"].tolist(), rel=0.3)


def test_the_tables_agree_with_plain_counts_and_the_claim_follows_them(tmp_path):
    answers = made_up_answers()
    tables = evaluation.evaluate(answers, ["SpliceAI"], 50, seed=1)
    clinical = tables["labelled"].query("set == 'clinical'")
    real, scores = clinical["positive"] == 1, clinical[evaluation.BY_GENE]
    assert tables["precision"]["precision"][0] == pytest.approx(
        average_precision_score(real, scores)
    )
    likely = scores.round(3) >= score.LIKELY
    assert tables["verdicts"]["ratio"][0] == pytest.approx(
        likely[real].mean() / likely[~real].mean()
    )
    assert tables["consequences"]["right"].iloc[-1] == pytest.approx(0.75, abs=0.06)

    tables["weights"] = evaluation.weight_table(answers)
    perfect = answers.assign(SpliceAI=answers["positive"])
    beaten = tables | evaluation.evaluate(perfect, ["SpliceAI"], 50, seed=1)
    for given, verdict in ((tables, "held"), (beaten, "did not hold")):
        section = Section(tmp_path / "section.json", "", "", "")
        add_labelled(section, given)
        assert section.claims[0]["verdict"] == verdict


def test_the_published_sets_are_read_whole(mirror):
    clinical = labelled.read_clinical(mirror / "predictions.csv")
    assert (len(clinical), clinical["contig"][0], clinical["SpliceAI"][2].round(2)) == (
        1316,
        "chr1",
        0,
    )
    mfass = labelled.read_mfass(mirror / "MFASS.info.sort.vcf")
    assert (len(mfass), mfass["positive"].sum()) == (27_733, 1050)
