import gzip
import sys
from io import StringIO

import pandas as pd
import pytest

from splicewise.sites.models.registry import SHORT_MODELS, load_model
from splicewise.training.accuracy import scan_examples
from splicewise.training.train import annotated_examples, train


@pytest.fixture(scope="module")
def transcripts(excerpt):
    return [
        line.split("\t") for line in gzip.decompress(excerpt[1].read_bytes()).decode().splitlines()
    ]


def as_text(transcripts, format, shift=0):
    lines = []
    for number, row in enumerate(transcripts):
        contig, start, strand = row[0], int(row[1]) + shift, row[5]
        if format == "bed":
            lines.append([contig, start, int(row[2]) + shift, *row[3:]])
            continue
        owner = f"Parent=t{number}" if format == "gff3" else f'transcript_id "t{number}";'
        for size, offset in zip(row[10].split(","), row[11].split(","), strict=True):
            if size:
                low = start + int(offset)
                lines.append(
                    [contig, ".", "exon", low + 1, low + int(size), ".", strand, ".", owner]
                )
    return "".join("\t".join(map(str, line)) + "\n" for line in reversed(lines))


def test_every_annotation_format_gives_the_same_model(excerpt, transcripts, run, tmp_path):
    results = set()
    for format in ("bed", "gtf", "gff3"):
        text = as_text(transcripts, format).replace("chrX", "X" if format == "gtf" else "chrX")
        model = tmp_path / f"{format}.npz"
        result = run("train", "-g", excerpt[0], "-a", "-", "-m", "mm1", "-o", model, stdin=text)
        results.add((result.out, model.read_bytes()))
    assert len(results) == 1
    table = pd.read_csv(StringIO(result.out), sep="\t")
    assert table["trained_on"].tolist() == ["these genes"] * 2 + ["human"] * 2
    assert table["average_precision"].between(0.15, 0.6).all()
    assert "\tdonor\t" in run("scan", "-", "-m", model, stdin=">a\nTTCAGGTAAGTTT\n").out


@pytest.mark.parametrize("method", SHORT_MODELS)
def test_probabilities_and_cutoffs_hold_on_other_genes(excerpt, transcripts, method, tmp_path):
    halves = tmp_path / "even.bed", tmp_path / "odd.bed"
    for start, path in enumerate(halves):
        path.write_text(as_text(transcripts[start::2], "bed"))
    model = train(excerpt[0], halves[0], method, held_out=0).model
    test = annotated_examples(excerpt[0], halves[1]).examples
    for site, (real, scores) in scan_examples(model, test).items():
        fit = model.calibration[site]
        # Genes differ in how dense their sites are, so the prior is what carries over.
        prior = fit.background * (len(test.true[site]) + len(test.false[site]))
        assert fit.probability(scores).sum() == pytest.approx(prior, rel=0.15)
        kept = (scores[real] >= fit.threshold).mean()
        if method == "sae":
            assert kept == pytest.approx((scores[~real] < fit.threshold).mean(), abs=0.06)
        else:
            assert kept == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("annotation", "options", "status", "message"),
    [
        (lambda rows: as_text(rows, "bed", shift=7), [], 1, "the same assembly"),
        (lambda rows: as_text(rows[:5], "bed"), [], 1, "at least 200 introns"),
        (lambda rows: as_text(rows, "bed").replace("chrX", "scaffold"), [], 1, "such as scaffold"),
        (lambda rows: "\t".join(rows[0][:6]), [], 1, "has no introns"),
        (lambda rows: "", ["-m", "maxentscan"], 2, "cannot train 'maxentscan'"),
        (lambda rows: "", ["--held-out", "20"], 2, "from 0.05 to 0.5"),
    ],
)
def test_unusable_input_is_explained(
    excerpt, transcripts, run, tmp_path, annotation, options, status, message
):
    arguments = ["-g", excerpt[0], "-a", "-", "-o", tmp_path / "model.npz", *options]
    result = run("train", *arguments, stdin=annotation(transcripts))
    assert (result.status, message in result.err) == (status, True)
    assert not list(tmp_path.iterdir())


def test_only_the_networks_need_pytorch(excerpt, run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    arguments = "train", "-g", excerpt[0], "-a", excerpt[1], "-o", tmp_path / "model.npz"
    for method in ("context", "deep"):
        result = run(*arguments, "-m", method)
        (line,) = result.err.splitlines()
        assert result.status == 1 and "splicewise[train]" in line
    assert run(*arguments, "-m", "wmm").status == 0


def test_a_large_genome_is_sampled(excerpt):
    examples, notes = annotated_examples(*excerpt[:2], max_bases=1_000_000)
    assert 900_000 < len(examples.bases) < 1_300_000
    assert notes[0].startswith("Sampled")


def test_arabidopsis_model_beats_the_human_one_and_maximum_entropy(samples, tmp_path):
    trained = train(samples / "arabidopsis.fa.gz", samples / "arabidopsis.gff3.gz")
    precision = trained.accuracy.pivot(
        index=["model", "trained_on"], columns="site", values="average_precision"
    )
    assert len(precision) == 3
    assert precision.idxmax().tolist() == [("context", "these genes")] * 2
    trained.model.save(tmp_path / "plant.npz")
    assert load_model(tmp_path / "plant.npz").metadata == trained.model.metadata
