import gzip
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError, UsageError
from splicewise.formats.windows import read_windows
from splicewise.sites.score import score_windows

DONORS = ["CAGGTAAGT", "GAGGTAAGA", "TAAGTAAGT"]
ACCEPTOR = "TTCCAAACGAACTTTTGTAGGGA"


def score(run, text, *options, site="donor"):
    return run("score", "--site", site, *options, stdin=text)


def column(result, number):
    assert result.status == 0, result.err
    return [line.split("\t")[number] for line in result.out.splitlines()]


@pytest.mark.parametrize("model", ["sae", "maxent", "mdd", "mm1", "wmm"])
def test_command_and_function_agree_for_every_shipped_model(run, model):
    donors = [window + "AT" * (model == "sae") for window in DONORS]
    for site, windows in (("donor", donors), ("acceptor", [ACCEPTOR])):
        scores = score_windows(windows, site, model)
        expected = "".join(f"{w}\t{s:.2f}\n" for w, s in zip(windows, scores, strict=True))
        assert score(run, "\n".join(windows), "--model", model, site=site) == (0, expected, "")
        assert score_windows(windows[0], site, model) == scores[0]


@pytest.mark.parametrize(
    "text",
    [
        b"cagGTAAGT\ngaggtaaga\nUAAGUAAGU",
        b"\xef\xbb\xbfCAGGTAAGT\r\n\r\nGAGGTAAGA\r\nTAAGTAAGT\r\n\r\n",
        b"CAGGTAAGT\rGAGGTAAGA\rTAAGTAAGT\r",
        b"# donors\n CAG GTAAGT\t\nGAGGTAAGA \nTAAGTAAGT\n",
        b">one gene\nCAGGTAAGT\nGAGGTAAGA\n>two\nTAAG\nTAAG\nT\n",
        gzip.compress(b"CAGGTAAGT\nGAGGTAAGA\nTAAGTAAGT\n", mtime=0),
    ],
)
def test_files_as_people_save_them_get_the_clean_scores(run, text):
    assert column(score(run, text), 1) == column(score(run, "\n".join(DONORS)), 1)


def test_ambiguous_and_unusual_windows_are_kept_and_counted(run):
    result = score(run, "CAGGTNAGT\ncaggtaagt\nCAGGTAAGr\nCAGATAAGT\nCAGGCAAGT\n")
    assert column(result, 0) == ["CAGGTNAGT", "caggtaagt", "CAGGTAAGr", "CAGATAAGT", "CAGGCAAGT"]
    unknown, gt, ambiguous, at, gc = column(result, 1)
    assert unknown == ambiguous == "NA"
    assert float(gt) > float(gc) > 3 > float(at)
    assert "2 of 5 windows are NA" in result.err
    assert "1 of 5 windows lack GT or GC" in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "CAGGTAAGT\r\n\r\nCAGGTAAG\r\n",
            "line 3: the window has 8 bases; expected 9 (3 of the exon",
        ),
        ("CAGG\nTAAGT\n", "line 1: the window has 4 bases"),
        (">a\nCAGG\n>b\nTAAGT\n", "line 2: the window has 4 bases"),
        (">a\nCAGG\nCAGGTAAGT\n", "line 2: the window has 4 bases"),
        (">a\nCAGG\nTA", "line 2: the window has 6 bases"),
        (ACCEPTOR, "length of acceptor windows"),
        (">chr1\n" + "ACGT" * 15, "use scan"),
        ("sequence\nCAGGTAAGT\n", "if it is a heading, remove it"),
        ("CAGGTAAGT\t10.86\n", "other columns"),
        ("CAGGTAAGT\nMKLVFEEQP\n", "looks like protein"),
        ("PK\x03\x04\x14\0", "save the windows as plain text"),
        ("CAG-TAAGT\n", "'-' at position 4"),
    ],
)
def test_bad_input_is_explained_and_spares_the_old_output(run, tmp_path, text, message):
    output = tmp_path / "scores.tsv"
    output.write_text("earlier")
    result = score(run, text, "-o", output)
    assert result.status == 1
    assert message in result.err
    assert (output.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 1)


def test_an_empty_input_gives_an_empty_output_and_says_so(run):
    assert score(run, "") == (0, "", "standard input holds no windows\n")


def test_threads_keep_the_order(run):
    letters = np.random.default_rng(0).choice(list(b"ACGT"), (200_000, 10)).astype(np.uint8)
    letters[:, -1] = ord("\n")
    single = score(run, letters.tobytes())
    assert column(single, 0) == letters.tobytes().decode().split()
    assert score(run, letters.tobytes(), "--threads", 2) == single


@given(
    st.lists(st.tuples(st.text("ACGTUNacgtn", min_size=5, max_size=5), st.integers(0, 5))),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(1, 40),
)
def test_reading_is_the_same_wherever_blocks_end(records, newline, block_size):
    lines = [line for text, at in records for line in (">x y", text[:at], text[at:])]

    def read(lines):
        stream = BytesIO(newline.join(lines).encode())
        return b"".join(block.tobytes() for block in read_windows(stream, "x", 5, block_size))

    assert read(lines).decode() == "".join(text for text, _ in records)
    with pytest.raises(DataError, match=f"line {len(lines) + 1}: the window has 6 bases"):
        read([*lines, "ACGTAC"])


@given(st.binary(max_size=60) | st.text("ACGT>#\n\r ", max_size=60).map(str.encode))
def test_any_bytes_give_whole_windows_or_a_line_number(text):
    try:
        assert all(block.shape[1] == 3 for block in read_windows(BytesIO(text), "x", 3, 7))
    except DataError as error:
        assert str(error).startswith("x, line ")


def test_the_function_takes_any_collection_and_names_a_faulty_window():
    expected = score_windows(DONORS, "donor")
    for windows in (pd.Series(DONORS), np.array(DONORS), (f"{w}\n" for w in DONORS)):
        assert (score_windows(windows, "donor") == expected).all()
    assert score_windows([], "donor").shape == (0,)
    for fault in ("CAGGTAAG", "CAGGT?AGT", "CAGGTAAGé", None, float("nan")):
        with pytest.raises(DataError, match=r"windows\[1\]"):
            score_windows([DONORS[0], fault], "donor")
    with pytest.raises(UsageError, match="'donor' or 'acceptor'"):
        score_windows(DONORS, "5")


def test_a_model_that_needs_long_flanks_is_refused(run):
    result = score(run, DONORS[0], "--model", "context")
    assert (result.status, result.out) == (2, "")
    assert "use it with scan" in result.err
