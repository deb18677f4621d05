"""The plugin's definitions, restated on strings, against the compiled path."""

import random
from dataclasses import replace

import numpy as np
import pytest

from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.motifs import CORE, SITES
from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.maxentscan import load_maxentscan


@pytest.fixture(scope="module")
def model():
    """The plugin's fields go by the model's name, and its tables cannot be shipped."""
    return replace(load_model("maxent"), name="maxentscan")


def window_scores(model, site, context, strand):
    context = context if strand == "+" else decode(reverse_complement(encode(context)))
    window = CORE[site]
    kmers = [context[at : at + window.length] for at in range(len(context) - window.length + 1)]
    return [model.score_at(site, encode(kmer), [window.before])[0] for kmer in kmers]


@pytest.mark.parametrize("strand", "+-")
def test_the_sliding_window_set(locus, model, strand):
    rng = random.Random(3)
    locus.sequence = old = "".join(rng.choices("ACGT", k=1500))
    edits = []
    for start in range(300, 1100, 7):
        end, new = (
            start + rng.choice([0, 1, 1, 3]),
            "".join(rng.choices("ACGT", k=rng.randrange(3))),
        )
        gone = old[start:end]
        minimal = gone[:1] != new[:1] and gone[-1:] != new[-1:]
        if minimal and ((gone and new) or (gone + new)[-1] != old[start - 1]):
            edits.append((start, end, new))
    table = locus.score(
        *(locus.edit(*e) for e in edits), genes=locus.bed(strand=strand), model=model
    )
    assert len(table) > 40
    for (start, end, new), (_, row) in zip(edits, table.iterrows(), strict=True):
        for site in SITES:
            flank = CORE[site].length - 1
            ref, alt = (
                window_scores(
                    model, site, old[start - flank : start] + allele + old[end:][:flank], strand
                )
                for allele in (old[start:end], new)
            )
            compared = ref[np.argmax(alt)] if end - start == len(new) == 1 else max(ref)
            found = [row[f"MES-SWA_{site}_{name}"] for name in ("ref", "alt", "ref_comp", "diff")]
            expected = [max(ref), max(alt), compared, compared - max(alt)]
            assert found == pytest.approx(expected, abs=0.001)


def test_the_default_fields_are_for_snvs_in_an_annotated_window(locus, model):
    places = range(570, 740)
    snvs = [locus.edit(at, at + 1, "A" if locus.sequence[at] != "A" else "C") for at in places]
    table = locus.score(*snvs, locus.edit(721, 723, ""), model=model)
    filled = table.dropna(subset="MaxEntScan_diff")
    assert filled["position"].tolist() == [*range(580, 603), *range(717, 726)]
    change = filled["donor_change"] + filled["acceptor_change"]
    assert filled["MaxEntScan_diff"].tolist() == pytest.approx((-change).tolist(), abs=0.006)


def test_with_the_real_tables(locus, mirror):
    model = load_maxentscan(mirror / "maxentscan.zip")
    row = locus.score(locus.edit(720, 721, "A"), model=model).iloc[0]
    # score5.pl gives CAGGTAAGT 10.86; A for G at +1 divides the odds by (0.9896/0.23)/(0.004/0.27).
    assert row["MaxEntScan_ref"] == pytest.approx(10.86, abs=0.005)
    assert row["MaxEntScan_diff"] == pytest.approx(
        np.log2(0.9896 / 0.23 / (0.004 / 0.27)), abs=0.001
    )
