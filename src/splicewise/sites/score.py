"""Scoring windows that are already cut out: what MaxEntScan's two scripts do."""

from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO, NamedTuple, overload

import numpy as np

from splicewise.errors import DataError, UsageError
from splicewise.formats.dna import CODES, Bases, N, encode
from splicewise.formats.files import PathLike
from splicewise.formats.objects import OneSequence, is_one_sequence, sequence_text
from splicewise.formats.rows import Fixed, Spans, format_table
from splicewise.formats.windows import Letters, WindowLengthError, read_windows
from splicewise.genome.motifs import CORE, SITES, Scores, Site, Window
from splicewise.parallel import ordered_map
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import MODEL_NAMES, SHORT_MODELS, load_model
from splicewise.sites.models.tables.scorer import TableScorer

DEFAULT_MODEL = "maxent"
_USUAL_MOTIFS = {"donor": ("GT", "GC"), "acceptor": ("AG",)}


class Tally(NamedTuple):
    """The windows of a run, and those among them that deserve a remark."""

    windows: int
    unscorable: int  # These hold N or another ambiguity code.
    unusual: int  # These are scored, but lack a donor's GT or GC, or an acceptor's AG.


@overload
def score_windows(  # type: ignore[overload-overlap]
    windows: OneSequence, site: Site, model: PathLike | SiteModel = DEFAULT_MODEL
) -> float: ...
@overload
def score_windows(
    windows: Iterable[OneSequence], site: Site, model: PathLike | SiteModel = DEFAULT_MODEL
) -> Scores: ...
def score_windows(
    windows: OneSequence | Iterable[OneSequence],
    site: Site,
    model: PathLike | SiteModel = DEFAULT_MODEL,
) -> float | Scores:
    """The score of one window, or an array of scores for several; NaN for a window with N.

    A donor window is 3 exon and 6 intron bases (8 for `sae`), and an acceptor window 20 intron
    and 3 exon bases, as DNA or RNA in either case: text, or a Biopython Seq or SeqRecord. `model`
    is a name, a file or a loaded model.

    >>> strong, weak, unknown = score_windows(["CAGGTAAGT", "cccgtcccc", "CAGGTNAGT"], "donor")
    >>> bool(strong > 8 > 0 > weak), float(unknown)
    (True, nan)
    """
    scorer = _window_scorer(model, site)
    single = is_one_sequence(windows)
    texts: list[Any] = [windows] if single else list(windows)
    try:
        scores = scorer.score_windows(_encode_windows(texts, scorer.window.length))
    except WindowLengthError as error:
        raise _explained(error, site, scorer.window) from None
    return float(scores[0]) if single else scores


def write_scores(
    stream: BinaryIO,
    source: str,
    output: BinaryIO,
    site: Site,
    model: PathLike | SiteModel = DEFAULT_MODEL,
    threads: int = 1,
) -> Tally:
    """Write `window<TAB>score` for each window of `stream`, which messages call `source`."""
    scorer = _window_scorer(model, site)
    length, motif_start = scorer.window.length, scorer.window.before - 2 * (site == "acceptor")
    usual = np.zeros((N + 1, N + 1), dtype=bool)
    for motif in _USUAL_MOTIFS[site]:
        usual[tuple(encode(motif))] = True

    def score_block(letters: Letters) -> tuple[bytes, Tally]:
        bases = CODES.take(letters)
        scores = scorer.score_windows(bases)
        edges = np.arange(0, letters.size + 1, length)
        typed = Spans(letters.ravel(), edges[:-1], edges[1:])
        missing = np.isnan(scores)
        odd = ~(usual[bases[:, motif_start], bases[:, motif_start + 1]] | missing)
        rows = format_table([typed, Fixed(scores, 2, signed_zero=True)])
        return rows, Tally(len(scores), missing.sum(), odd.sum())

    totals = np.zeros(len(Tally._fields), dtype=np.int64)
    try:
        for rows, tally in ordered_map(score_block, read_windows(stream, source, length), threads):
            output.write(rows)
            totals += tally
    except WindowLengthError as error:
        raise _explained(error, site, scorer.window) from None
    return Tally(*totals.tolist())


def _window_scorer(model: PathLike | SiteModel, site: Site) -> TableScorer:
    if site not in SITES:
        raise UsageError(f"the site is {site!r}; expected 'donor' or 'acceptor'")
    loaded = _named_model(model) if model in MODEL_NAMES else load_model(model)
    scorer = loaded.scorers[site]
    if not isinstance(scorer, TableScorer):
        raise UsageError(
            f"the model {loaded.name} reads {scorer.reach} bases on each side of a site, more than "
            f"a window holds; use it with scan, or choose {', '.join(SHORT_MODELS)} or maxentscan"
        )
    return scorer


# Programs written for MaxEntScan's ports score one window a call.
_named_model = cache(load_model)


def _encode_windows(texts: list[Any], length: int) -> Bases:
    try:
        if set(map(len, texts)) <= {length}:
            return encode("".join(texts)).reshape(-1, length)
    except (TypeError, DataError):
        pass  # Going through them one by one finds which is at fault.
    return np.array([_encode_window(text, index, length) for index, text in enumerate(texts)])


def _encode_window(window: object, index: int, length: int) -> Bases:
    where = f"windows[{index}]"
    if (text := sequence_text(window)) is None:
        raise DataError(f"{where} is {window!r:.40}; expected a string of {length} bases")
    try:
        bases = encode("".join(text.split()))
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
    if len(bases) != length:
        raise WindowLengthError(where, len(bases), length)
    return bases


def _explained(error: WindowLengthError, site: Site, window: Window) -> DataError:
    """Add to a complaint about a window's length what the window should span."""
    first, second = ("exon", "intron") if site == "donor" else ("intron", "exon")
    message = f"{error} ({window.before} of the {first}, {window.after} of the {second})"
    other = next(kind for kind in SITES if kind != site)
    if error.found == CORE[other].length:
        message += f"; that is the length of {other} windows, so check the site"
    elif error.found > CORE["acceptor"].length:
        message += "; to find the sites in longer sequences, use scan"
    return DataError(message)
