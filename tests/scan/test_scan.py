import gzip
import math
import shutil
import subprocess
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.assets import SHIPPED
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.motifs import SITES
from splicewise.sites import scan as scanning
from splicewise.sites.chunks import equal_spans
from splicewise.sites.models.registry import SHORT_MODELS, load_model
from splicewise.sites.scan import scan, write_scan

MODELS = ["maxent", "context"]
KEY = ["contig", "junction", "strand", "site"]
MOTIFS = {"donor": ("GT", "GC"), "acceptor": ("AG",)}


def other_strand(sequence):
    return decode(reverse_complement(encode(sequence)))


def written(sequences, model, min_score=-math.inf, **options):
    output = BytesIO()
    tally = write_scan(sequences, output, model, min_score, **options)
    return output.getvalue(), tally


def plain_score(scorer, sequence, junction):
    start, end = junction - scorer.window.before, junction + scorer.window.after
    if start < 0 or end > len(sequence) or "N" in sequence[start:end]:
        return math.nan
    codes = ["ACGT".index(letter) for letter in sequence[start:end]]
    return sum(table[tuple(codes[p] for p in positions)] for positions, table in scorer.terms)


def plain_scan(records, model):
    """One site at a time, on strings."""
    rows = []
    for name, forward in records.items():
        own = []
        for strand, sequence in (("+", forward), ("-", other_strand(forward))):
            for at in range(len(sequence) - 1):
                for site in SITES:
                    if (motif := sequence[at : at + 2]) in MOTIFS[site]:
                        junction = at if site == "donor" else at + 2
                        score = plain_score(model.scorers[site], sequence, junction)
                        junction = junction if strand == "+" else len(sequence) - junction
                        own.append((name, junction, strand, site, motif, score))
        rows += sorted(own, key=lambda row: (row[1], row[2], SITES.index(row[3])))
    return pd.DataFrame(rows, columns=[*KEY, "motif", "score"])


@pytest.fixture(scope="module")
def models():
    return {name: load_model(name) for name in SHORT_MODELS}


pieces = st.sampled_from([*"ACGTN", "GT", "AG", "AC", "CT", "GC", "TTTCTCTTTCCCTTTTCAGGTAAGTCC"])


@given(
    sequences=st.lists(st.lists(pieces, max_size=25).map("".join), min_size=1, max_size=4),
    name=st.sampled_from(SHORT_MODELS),
    chunk_size=st.integers(8, 200),
)
def test_equals_a_plain_implementation(sequences, name, chunk_size, models, monkeypatch):
    monkeypatch.setattr(scanning, "CHUNK_SIZE", chunk_size)
    records = {f"r{number}": sequence for number, sequence in enumerate(sequences)}
    found, expected = scan(records, models[name], -math.inf), plain_scan(records, models[name])
    assert found[[*KEY, "motif"]].values.tolist() == expected[[*KEY, "motif"]].values.tolist()
    np.testing.assert_allclose(found["score"], expected["score"].astype(float), atol=1e-3)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("format", ["tsv", "bed"])
def test_chunks_threads_and_spans_change_nothing(gene, model, format, monkeypatch):
    records = {"long": gene, "empty": "", "read": gene[900:1050], "tiny": "AG", "rest": gene[:9000]}
    whole, tally = written(records, model, format=format)
    assert (tally.records, tally.bases) == (5, sum(map(len, records.values())))
    for size, threads in ((1777, 1), (4096, 3)):
        monkeypatch.setattr(scanning, "CHUNK_SIZE", size)
        assert written(records, model, format=format, threads=threads) == (whole, tally)
    spans = equal_spans(records, 7)
    assert b"".join(written(records, model, format=format, span=s)[0] for s in spans) == whole


def test_more_spans_than_bases():
    records = {"a": "GTAG"}
    parts = [written(records, "wmm", span=span)[0] for span in equal_spans(records, 20)]
    assert b"".join(parts) == written(records, "wmm")[0]


@pytest.mark.parametrize("model", MODELS)
def test_reverse_complement_mirrors_junctions(gene, model):
    forward = scan({"g": gene}, model, -math.inf)
    mirrored = scan({"g": other_strand(gene)}, model, -math.inf)
    mirrored["junction"] = len(gene) - mirrored["junction"]
    mirrored["strand"] = mirrored["strand"].map({"+": "-", "-": "+"})
    pd.testing.assert_frame_equal(
        mirrored.sort_values(KEY, ignore_index=True),
        forward.sort_values(KEY, ignore_index=True),
        check_exact=True,
    )


@pytest.mark.parametrize("model", MODELS)
def test_neighbouring_records_do_not_matter(gene, model):
    reads = {f"r{start}": gene[start : start + 150] for start in range(0, 3000, 150)}
    loaded = load_model(model)
    alone = [scan({name: read}, loaded, -math.inf) for name, read in reads.items()]
    pd.testing.assert_frame_equal(
        scan(reads, loaded, -math.inf), pd.concat(alone, ignore_index=True)
    )


@pytest.mark.parametrize("model", MODELS)
def test_a_site_is_scored_if_its_core_fits(model):
    records = {"fits": "CAGGTAAGT", "short": "AGGTAAGT", "unknown": "CAGGTARGT", "gc": "CAGGCAAGT"}
    sites = scan(records, model, -math.inf).query(
        "site == 'donor' and strand == '+' and junction < 4"
    )
    assert sites["score"].notna().tolist() == [True, False, False, True]
    assert sites["motif"].tolist() == ["GT", "GT", "GT", "GC"]
    assert sites["score"].iloc[0] > sites["score"].iloc[3]


def test_unscorable_sites_are_na_and_counted(run):
    result = run("scan", "-", "--all", "-m", "maxent", stdin=">a\nCAGGTANAAAAAAAAAGGTAAAAA\n")
    rows = [line.split("\t") for line in result.out.splitlines()[1:]]
    assert ["a", "3", "+", "donor", "NA", "NA", "GT"] in rows
    assert [row[1] for row in rows if row[4] != "NA"] == ["17"]
    assert f"{len(rows) - 1} could not be scored" in result.err


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.lower(),
        lambda text: text.replace(b"T", b"U"),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\n" + text.replace(b"\n", b"\n\n"),
        lambda text: b">g\n" + text[3:].replace(b"\n", b""),
        lambda text: text.replace(b">g", b">g a description"),
        gzip.compress,
    ],
)
def test_files_as_people_save_them(gene, saved, run, tmp_path):
    clean = (">g\n" + "\n".join(gene[at : at + 60] for at in range(0, 3000, 60)) + "\n").encode()
    (tmp_path / "saved.fa").write_bytes(saved(clean))
    expected = run("scan", "-", "-m", "maxent", stdin=clean)
    assert expected.out.count("\n") > 20
    assert run("scan", tmp_path / "saved.fa", "-m", "maxent") == expected


@pytest.mark.skipif(not shutil.which("bedtools"), reason="needs bedtools")
@pytest.mark.parametrize("format", ["bed", "gff3"])
def test_bedtools_cuts_out_the_dinucleotide(gene, format, run, tmp_path):
    fasta, sites = tmp_path / "g.fa", tmp_path / f"sites.{format}"
    fasta.write_text(f">g\nGT{gene[:3000]}AG\n>h\nCT{gene[3000:4000]}AC\n")
    assert run("scan", fasta, "--all", "-m", "maxent", "-o", sites).status == 0
    command = ["bedtools", "getfasta", "-fi", fasta, "-bed", sites, "-s", "-nameOnly", "-tab"]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    names = ("donor", "acceptor") if format == "bed" else ("five", "three")
    assert {(row.split("(")[0].split("_")[0], row[-2:]) for row in rows} == {
        (names[0], "GT"),
        (names[0], "GC"),
        (names[1], "AG"),
    }
    assert len(rows) == len(scan(fasta, "maxent", -math.inf))
    table = pd.read_csv(sites, sep="\t", header=None, comment="#")
    assert table.groupby(0)[1 if format == "bed" else 3].is_monotonic_increasing.all()


@pytest.mark.parametrize("name", MODELS)
def test_spsc_is_twice_the_log_odds_against_the_background(gene, name):
    model = load_model(name)
    text = written({"g": gene}, model, None, format="spsc")[0].decode()
    rows = pd.read_csv(StringIO(text), sep="\t", names=[*KEY, "spsc"])
    rows["site"] = rows["site"].map({"D": "donor", "A": "acceptor"})
    sites = (
        scan({"g": gene}, model, -math.inf).merge(rows, on=KEY, how="left").dropna(subset="score")
    )
    assert sites["spsc"].notna().sum() == len(rows) > 10
    for site, own in sites.groupby("site"):
        fit = model.calibration[site]
        odds = np.exp(fit.slope * own["score"].astype(float) + fit.intercept)
        expected = 2 * np.log2(odds * (1 - fit.background) / fit.background)
        # What is left out is what the aligners take for -7.
        assert (own["spsc"].fillna(-7) - np.maximum(expected, -7)).abs().max() < 0.501
        np.testing.assert_allclose(own["probability"], odds / (1 + odds), atol=1e-6)


def test_cutoffs(gene):
    model = load_model("maxent")
    everything = scan({"g": gene}, model, -math.inf)
    own = everything["site"].map({site: fit.threshold for site, fit in model.calibration.items()})
    for min_score, cutoff in ((None, own), (7.5, 7.5), (99, 99)):
        expected = everything[everything["score"] >= cutoff].reset_index(drop=True)
        pd.testing.assert_frame_equal(scan({"g": gene}, model, min_score), expected)


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "message"),
    [
        ([], ">p\nMKVLAAGIE\n", 1, "line 2: found 'L', so this looks like protein"),
        ([], "", 1, "holds no sequences"),
        ([], gzip.compress(b">a\n" + b"ACGT" * 999)[:-9], 1, "cut short"),
        (["--all", "--min-score", "1"], ">a\nA\n", 2, "not both"),
        (["--min-score", "nan"], ">a\nA\n", 2, "must be a number"),
        (["-m", "maxnet"], ">a\nA\n", 2, "no model 'maxnet'"),
    ],
)
def test_a_failure_is_explained_and_leaves_old_output(
    run, tmp_path, arguments, stdin, status, message
):
    output = tmp_path / "sites.tsv"
    output.write_text("old")
    result = run("scan", "-", "-m", "wmm", "-o", output, *arguments, stdin=stdin)
    assert (result.status, message in result.err) == (status, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_format_follows_the_suffix_unless_given(gene, run, tmp_path):
    for name, options, format in (
        ("a.bed.gz", [], "bed"),
        ("b.bed.txt", [], "tsv"),
        ("c.bed", ["-f", "spsc"], "spsc"),
    ):
        run("scan", "-", "-m", "wmm", "-o", tmp_path / name, *options, stdin=f">g\n{gene}")
        text = (tmp_path / name).read_bytes()
        text = gzip.decompress(text) if name.endswith(".gz") else text
        assert text == written({"g": gene}, "wmm", None, format=format)[0]


def test_shipped_models_stay_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 10e6


def test_output_cannot_replace_an_input(run, tmp_path):
    fasta, link = tmp_path / "genome.fa", tmp_path / "link"
    fasta.write_text(">a\nCAGGTAAGT\n")
    link.symlink_to(fasta)
    for arguments in (["scan", fasta], ["train", "-a", "genes.bed", "-g", fasta]):
        result = run(*arguments, "-o", link)
        assert (result.status, "would replace the input" in result.err) == (2, True)
    assert fasta.read_text() == ">a\nCAGGTAAGT\n"
