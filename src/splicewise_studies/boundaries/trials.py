"""Inputs for `check` whose right answers are known: moved boundaries, and simulated reads."""

import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from splicewise.exons.check import check_boundaries
from splicewise.exons.check.corrections import correct
from splicewise.exons.check.run import check_features
from splicewise.exons.judges import FALSE, Model
from splicewise.exons.rivals import NEARBY
from splicewise.formats.dna import Bases, N, T, decode, reverse_complement
from splicewise.formats.files import PathLike
from splicewise.genome.contigs import contig_key
from splicewise.genome.motifs import SITES, Site, find_candidates
from splicewise.genome.sequence import Genome
from splicewise.genome.transcript import Transcript

Slip = Literal["nearest", "nearby", "blind", "far"]
_SEARCHED = 400
_DEPTH = 8
Case = tuple[int, Transcript]  # a boundary, as an index into `exons.flat`
Sites = Mapping[tuple[str, int, Site], NDArray[np.int64]]


def as_bed(transcripts: Iterable[Transcript], score: str = "0") -> bytes:
    rows = []
    for t in transcripts:
        sizes, offsets = np.diff(t.exons).ravel(), t.exons[:, 0] - t.start
        blocks = (",".join(map(str, each)) for each in (sizes, offsets))
        strand, cds = "+" if t.strand > 0 else "-", t.cds or (t.start, t.start)
        cells = t.contig, t.start, t.end, t.id, score, strand, *cds, 0, len(sizes), *blocks
        rows.append("\t".join(map(str, cells)) + "\n")
    return "".join(rows).encode()


def _site_at(t: Transcript, edge: int) -> Site:
    """The kind of `t.exons.flat[edge]`."""
    return SITES[int((edge % 2 == 0) == (t.strand > 0))]


def _with_edge(t: Transcript, edge: int, junction: int) -> Transcript | None:
    """None if that leaves an exon without bases, or changes an intron of under 30."""
    exons = t.exons.copy()
    exons.flat[edge] = junction
    sizes, intron = np.diff(exons.ravel()), edge - (edge % 2 == 0)
    shortest = min(sizes[intron], np.diff(t.exons.ravel())[intron])
    return replace(t, exons=exons) if sizes.min() > 0 and shortest >= 30 else None


def slipped(
    t: Transcript, edge: int, slip: Slip, genome: Genome, rng: np.random.Generator
) -> Transcript | None:
    """`t` with the boundary `t.exons.flat[edge]` moved, if there is room.

    It goes to the `nearest` other GT or AG, to any candidate `nearby`, by 1 to 10 bases `blind` to
    the sequence, or to a GT or AG too `far` for the real site to be seen.
    """
    junction, site = int(t.exons.flat[edge]), _site_at(t, edge)
    start = max(junction - _SEARCHED, 0)
    bases = genome.fetch(t.contig, start, junction + _SEARCHED)
    sense = bases if t.strand > 0 else reverse_complement(bases)
    found = find_candidates(sense, site)
    if site == "donor" and slip != "nearby":
        found = found[sense[found + 1] == T]
    steps = start + (found if t.strand > 0 else len(bases) - found) - junction
    steps = rng.permutation(steps[steps != 0])
    steps = {
        "nearest": steps[np.argsort(abs(steps), kind="stable")],
        "nearby": steps[abs(steps) <= NEARBY],
        "blind": rng.permutation(np.r_[-10:0, 1:11]),
        "far": steps[(abs(steps) > NEARBY) & (abs(steps) < 3 * NEARBY)],
    }[slip]
    return _with_edge(t, edge, junction + steps[0]) if len(steps) else None


class Outcome(NamedTuple):
    """What `check` does with real transcripts, and with copies that have one boundary moved."""

    real: int
    kept: int
    boundaries: int
    wrongly_moved: int
    copies: int
    dropped: int
    repaired: int


def try_transcripts(
    genes: Sequence[Transcript], genome: Genome, model: Model | None, copies: int, seed: int = 0
) -> Outcome:
    rng = np.random.default_rng(seed)
    genes = [t for t in genes if len(t.introns)]
    pairs = [
        (t, moved)
        for t in genes * copies
        if (moved := slipped(t, int(rng.integers(1, t.exons.size - 1)), "nearest", genome, rng))
    ]
    real = check_features(genome, as_bed(genes), model)
    wrong = check_features(genome, as_bed(moved for _, moved in pairs), model)
    repaired = 0
    for number, edit in correct(wrong, genome).edits.items():
        t, moved = pairs[number]
        repaired += [*map(edit.moved, moved.exons.ravel().tolist())] == [*t.exons.flat]
    return Outcome(
        real=len(genes),
        kept=int((real.features.verdict != FALSE).sum()),
        boundaries=2 * len(real.claims.spans),
        wrongly_moved=sum(len(edit.moves) for edit in correct(real, genome).edits.values()),
        copies=len(pairs),
        dropped=int((wrong.features.verdict == FALSE).sum()),
        repaired=repaired,
    )


def read_all_sites(path: PathLike) -> Sites:
    """The junctions of all isoforms in a table of sites, by contig, strand and kind."""
    table = pl.read_csv(Path(path), separator="\t", infer_schema=False)
    return {
        (contig_key(str(contig)), 1 if strand == "+" else -1, site): np.array(
            rows[f"{site}s"].drop_nulls().str.split(",").explode().cast(pl.Int64)
        )
        for (contig, strand), rows in table.group_by("contig", "strand")
        for site in SITES
    }


def other_sites(t: Transcript, sites: Sites) -> Iterator[Case]:
    """Each isoform that has a real alternative site within 200 nt of one of `t`'s, and its edge."""
    for edge in range(1, t.exons.size - 1):
        known = sites.get(
            (contig_key(t.contig), t.strand, _site_at(t, edge)), np.empty(0, np.int64)
        )
        near = known[abs(known - t.exons.flat[edge]) <= 200]
        for junction in np.setdiff1d(near, t.exons):
            if isoform := _with_edge(t, edge, junction):
                yield edge, isoform


def all_other_sites(genes: Iterable[Transcript], sites: Sites) -> list[Case]:
    return [case for t in genes for case in other_sites(t, sites)]


def all_slips(genes: Iterable[Transcript], slip: Slip, genome: Genome) -> list[Case]:
    """Every boundary moved, one at a time."""
    rng = np.random.default_rng(0)
    edges = ((edge, t) for t in genes for edge in range(1, t.exons.size - 1))
    return [(edge, moved) for edge, t in edges if (moved := slipped(t, edge, slip, genome, rng))]


def as_junctions(cases: Iterable[Case]) -> bytes:
    """The intron of each case, as BED12 that passes for regtools' but has no count of reads."""
    pairs = (replace(t, id="JUNC1", exons=t.exons[(edge - 1) // 2 :][:2]) for edge, t in cases)
    return as_bed(pairs, score=".")


def rows_of(cases: Sequence[Case]) -> NDArray[np.int64]:
    """Each case's row among the boundaries of `as_junctions`."""
    return np.array([2 * number + 1 - edge % 2 for number, (edge, _) in enumerate(cases)])


def boundaries_of(cases: Sequence[Case], genome: Genome, model: Model | None) -> pd.DataFrame:
    """The row of `check_boundaries` for each case."""
    return check_boundaries(genome, as_junctions(cases), model).iloc[rows_of(cases)]


def _noisy(bases: Bases, rate: float, rng: np.random.Generator) -> Bases:
    """Of the errors, 40% are substitutions, 35% deletions and 25% insertions."""
    kind = rng.choice(4, len(bases), p=[1 - rate, 0.4 * rate, 0.35 * rate, 0.25 * rate])
    read = np.where((kind == 1) & (bases < N), (bases + rng.integers(1, 4, len(bases))) % 4, bases)
    read = read.repeat(np.array([1, 1, 0, 2])[kind])
    inserted = np.cumsum(np.array([1, 1, 0, 2])[kind])[kind == 3] - 1
    read[inserted] = rng.integers(0, 4, len(inserted))
    return read.astype(np.uint8)


def simulate_reads(
    genes: Sequence[Transcript], sites: Sites, genome: Genome, path: Path
) -> set[tuple[int, int]]:
    """Write long reads with 5 to 15% errors as FASTA, and return the introns that they can have.

    Genes have `_DEPTH` reads at the median, spread log-normally. A fifth of the reads come from
    minor isoforms, which skip an exon or use another real site. A read has up to 2 kb of its RNA.
    """
    rng, introns = np.random.default_rng(0), set()
    with path.open("w") as stream:
        for t in genes:
            minor = [isoform for _, isoform in other_sites(t, sites)]
            if len(t.exons) > 2:
                skipped = rng.integers(1, len(t.exons) - 1)
                minor.append(replace(t, exons=np.delete(t.exons, skipped, axis=0)))
            for each in (t, *minor):
                introns |= set(map(tuple, each.introns.tolist()))
            for number in range(int(np.ceil(_DEPTH * rng.lognormal(0, 1)))):
                source = minor[rng.integers(len(minor))] if minor and rng.random() < 0.2 else t
                rna = np.concatenate([genome.fetch(t.contig, *span) for span in source.exons])
                start = rng.integers(max(len(rna) - 1000, 1)) * (rng.random() < 0.6)
                rna = (rna if t.strand > 0 else reverse_complement(rna))[start : start + 2000]
                read = _noisy(rna, rng.uniform(0.05, 0.15), rng)
                stream.write(f">{t.id}_{number}\n{decode(read)}\n")
    return introns


def align_reads(
    genes: Sequence[Transcript], sites: Sites, genome: Genome, minimap2: str, sam: Path
) -> set[tuple[int, int]]:
    """Align simulated reads to a genome of one contig, and return the introns that are right."""
    (contig,) = genome.lengths
    fasta, reads = sam.with_name("genome.fa"), sam.with_name("reads.fa")
    fasta.write_text(f">{contig}\n{decode(genome.fetch(contig))}\n")
    introns = simulate_reads(genes, sites, genome, reads)
    command = [minimap2, "-ax", "splice", "-t", "1", "-o", sam, fasta, reads]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return introns
