"""Whether an annotation belongs to a genome, judged by the motifs of its introns."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.dna import decode
from splicewise.genome.transcripts import Transcripts

if TYPE_CHECKING:
    from splicewise.genome.sequence import Genome

# An intron's first and last two bases, as the forward strand reads. About 99% of real introns
# have one of these, and 2% of those placed at random.
_FORWARD = {donor + acceptor for donor in ("GT", "GC", "AT") for acceptor in ("AG", "AC")}
_REVERSE = {acceptor + donor for donor in ("AC", "GC", "AT") for acceptor in ("CT", "GT")}
MOTIFS = {1: _FORWARD, -1: _REVERSE, 0: _FORWARD | _REVERSE}
SHORTEST = 20  # smaller gaps mend a reading frame, and are not spliced
FEWEST, ENOUGH, TRIES = 3, 60, 1000


def check_fit(
    transcripts: Transcripts, genome: "Genome", contigs: Collection[str] | None = None
) -> None:
    """Raise DataError unless most of a sample of introns have a splice site's motif at both ends.

    Only the `contigs` are read, if given, in the genome's spelling. Introns that end in N or lie
    past the end of a contig say nothing, so a masked or shortened genome passes.
    """
    if not all(name in genome.lengths for name in transcripts.contigs):
        transcripts = transcripts.on_genome(genome)
    names = transcripts.contigs
    wanted = np.array([contigs is None or name in contigs for name in names], bool)
    lengths = np.array([genome.lengths[name] for name in names], np.int64)
    introns = (np.diff(transcripts.first_exon) - 1) * wanted[transcripts.contig]
    inside = introns * (transcripts.start < lengths[transcripts.contig])
    if introns.any() and not inside.any():
        raise _misfit(transcripts, genome, "its genes lie past the ends of the contigs")

    bounds = inside.cumsum()
    total = int(inside.sum())
    picks = np.random.default_rng(0).choice(total, min(total, TRIES), replace=False)
    owners = np.searchsorted(bounds, picks, "right")
    lefts = transcripts.first_exon[owners] + bounds[owners] - 1 - picks
    fits: dict[tuple[str, int, int], bool] = {}
    for owner, left in zip(owners, lefts, strict=True):
        contig = names[transcripts.contig[owner]]
        start, end = int(transcripts.exon_end[left]), int(transcripts.exon_start[left + 1])
        ends = "".join(decode(genome.fetch(contig, at, at + 2)) for at in (start, end - 2))
        if end - start >= SHORTEST and len(ends) == 4 and "N" not in ends:
            fits[contig, start, end] = ends in MOTIFS[transcripts.strand[owner]]
        if len(fits) == ENOUGH:
            break
    good = sum(fits.values())
    if len(fits) >= FEWEST and good < len(fits) / 2:
        found = f"only {good} of {len(fits)} introns have GT..AG or another splice motif"
        raise _misfit(transcripts, genome, found)


def _misfit(transcripts: Transcripts, genome: "Genome", evidence: str) -> DataError:
    return DataError(
        f"{transcripts.source} does not fit {genome.name}: {evidence}. It is probably for another "
        "build (such as GRCh37 for GRCh38) or species; use files of the same assembly"
    )
