"""All the transcripts of an annotation, in columns, with look-ups by name and by place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.genome.contigs import match_contigs
from splicewise.genome.transcript import Transcript
from splicewise.genome.transcript_index import indexed

if TYPE_CHECKING:
    from splicewise.formats.annotation import Annotation, Source
    from splicewise.genome.sequence import Genome

Integers = NDArray[np.int64]

MAIN_TAGS = (("mane_select",), ("refseq_select", "ensembl_canonical"))
# Alternate, patch and unplaced contigs, as RefSeq, UCSC and Ensembl name them.
_OFF_PRIMARY = re.compile(
    r"(?i)^(?:N[TW]_|chrUn|CHR_|HS?(?:CHR|G\d)|[A-Z]{2}\d{6})|_(?:alt|fix|random|hap\d+)$"
)
_Y = re.compile(r"(?i)(?:chr)?Y$|NC_000024\.")
_PER_TRANSCRIPT = (
    *("contig", "strand", "gene", "version", "cds_start", "cds_end", "cds_phase"),
    *("tag_set", "main", "lone"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Transcripts:
    """Transcripts in the file's order. Positions are junctions of the forward strand.

    >>> genes = read_transcripts(b"chr1 100 400 NM_7.2 0 + 130 360 0 2 50,80 0,220")
    >>> (found,) = genes.find("NM_7")
    >>> genes[found].name, genes[found].cds, genes[found].introns
    ('NM_7.2', (130, 360), array([[150, 320]]))
    """

    source: str  # how messages refer to the file
    contigs: list[str]
    genes: list[str]  # symbols; a gene's copy on another contig or strand is another gene
    gene_ids: list[str]
    tag_sets: list[str]  # each is a set of tags, joined by commas

    # These have a value for each transcript.
    ids: list[str]
    version: Integers  # -1 for none
    contig: Integers  # an index into `contigs`
    strand: NDArray[np.int8]
    gene: Integers  # an index into `genes` and `gene_ids`
    cds_start: Integers  # -1 for none
    cds_end: Integers
    cds_phase: NDArray[np.int8]
    tag_set: Integers  # an index into `tag_sets`
    main: NDArray[np.bool_]  # true for one transcript of each gene, and for every lone exon
    lone: NDArray[np.bool_]  # a single exon with both ends spliced, such as a row of BED6

    first_exon: Integers  # transcript i has the exons from first_exon[i] to first_exon[i + 1]
    exon_start: Integers
    exon_end: Integers

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<{len(self):,} transcripts of {self.source}>"

    def __getitem__(self, index: int | np.integer) -> Transcript:
        at = range(len(self))[index]
        exons = slice(*self.first_exon[at : at + 2])
        cds = int(self.cds_start[at]), int(self.cds_end[at])
        return Transcript(
            id=self.ids[at],
            version=int(self.version[at]) if self.version[at] >= 0 else None,
            gene=self.genes[self.gene[at]],
            gene_id=self.gene_ids[self.gene[at]],
            contig=self.contigs[self.contig[at]],
            strand=int(self.strand[at]),
            exons=np.column_stack([self.exon_start[exons], self.exon_end[exons]]),
            cds=cds if cds[0] >= 0 else None,
            tags=frozenset(self.tag_sets[self.tag_set[at]].split(",")) - {""},
            cds_phase=int(self.cds_phase[at]),
        )

    def __iter__(self) -> Iterator[Transcript]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def start(self) -> Integers:
        return self.exon_start[self.first_exon[:-1]]

    @cached_property
    def end(self) -> Integers:
        return self.exon_end[self.first_exon[1:] - 1]

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        """For each transcript, whether it has any of the tags."""
        having = [not set(tags).isdisjoint(each.split(",")) for each in self.tag_sets]
        return np.array(having, bool)[self.tag_set]

    def exons_of(self, indices: ArrayLike) -> tuple[Integers, Integers]:
        """For each exon of these transcripts, its owner's place in `indices` and its own index."""
        chosen = np.asarray(indices, np.int64)
        return _expand(self.first_exon[chosen], self.first_exon[chosen + 1])

    def introns(self) -> tuple[Integers, Integers, Integers]:
        """The transcript, start and end of every intron."""
        owner, left = _expand(self.first_exon[:-1], self.first_exon[1:] - 1)
        return owner, self.exon_end[left], self.exon_start[left + 1]

    def find(self, name: str) -> Integers:
        """The transcripts with this id, or else those of the gene with this symbol or id.

        A version must match if it is given; ask again without it to learn of other versions.
        Copies on the primary assembly come first, and among those the main transcript.
        """
        found = self._by_id.find(name)
        if not len(found) and (parts := re.fullmatch(r"(.+)\.(\d{1,9})", name)):
            found = self._by_id.find(parts[1])
            found = found[self.version[found] == int(parts[2])]
        if not len(found):
            genes = self._by_symbol.find(name)
            genes = genes if len(genes) else self._by_gene_id.find(name)
            found = np.flatnonzero(np.isin(self.gene, genes))
        places = [self.contigs[contig] for contig in self.contig[found]]
        rank = [2 * bool(_OFF_PRIMARY.search(each)) + bool(_Y.match(each)) for each in places]
        return found[np.lexsort((~self.main[found], np.array(rank)))]

    @cached_property
    def _by_id(self) -> "_Names":
        return _Names(self.ids)

    @cached_property
    def _by_symbol(self) -> "_Names":
        return _Names(self.genes)

    @cached_property
    def _by_gene_id(self) -> "_Names":
        return _Names(self.gene_ids)

    def overlapping(
        self, contig_codes: ArrayLike, starts: ArrayLike, ends: ArrayLike
    ) -> tuple[Integers, Integers]:
        """The index of a range and of a transcript, for each such pair that overlaps, in order.

        Ranges are half-open; an empty one overlaps the transcripts that it lies inside.
        Contigs are indices into `contigs`, and -1 matches nothing.
        """
        contig, low, high = np.broadcast_arrays(
            *(np.asarray(each, np.int64).ravel() for each in (contig_codes, starts, ends))
        )
        pairs = [np.empty((2, 0), np.int64)]
        for members, places, longest in self._length_classes:
            first = np.searchsorted(places, _place(contig, low - longest))
            query, at = _expand(first, np.searchsorted(places, _place(contig, high)).clip(first))
            pairs.append(np.stack([query, members[at]])[:, self.end[members[at]] > low[query]])
        query, transcript = np.concatenate(pairs, axis=1)
        order = np.lexsort((transcript, query))
        return query[order], transcript[order]

    @cached_property
    def _length_classes(self) -> list[tuple[Integers, Integers, int]]:
        """Transcripts of like length by place, so that a long gene does not widen all searches."""
        places, lengths = _place(self.contig, self.start), self.end - self.start
        order = np.argsort(places)
        size = (np.log2(lengths) // 2)[order]
        classes = (order[size == each] for each in np.unique(size))
        return [(members, places[members], int(lengths[members].max())) for members in classes]

    def select(self, rows: ArrayLike) -> "Transcripts":
        """The transcripts that a mask or indices pick. Contigs and genes keep their numbers."""
        chosen = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)]
        _, exons = self.exons_of(chosen)
        return replace(
            self,
            **{name: getattr(self, name)[chosen] for name in _PER_TRANSCRIPT},
            ids=[self.ids[at] for at in chosen.tolist()],
            first_exon=np.append(0, np.diff(self.first_exon)[chosen].cumsum()),
            exon_start=self.exon_start[exons],
            exon_end=self.exon_end[exons],
        )

    def on_genome(self, genome: "Genome") -> "Transcripts":
        """The transcripts whose contig the genome has, under the genome's name for it."""
        names = match_contigs(self.contigs, genome.lengths, self.source, genome.name)
        numbers = dict(zip(dict.fromkeys(names.values()), count()))
        renumbered = [numbers[names[name]] if name in names else -1 for name in self.contigs]
        contig = np.array(renumbered, np.int64)[self.contig]
        renamed = replace(self, contigs=list(numbers), contig=contig)
        return renamed if len(names) == len(self.contigs) else renamed.select(contig >= 0)

    @classmethod
    def from_annotation(cls, annotation: "Annotation") -> "Transcripts":
        exons = annotation.exons
        first_exon = np.searchsorted(exons.transcript, np.arange(len(annotation.ids) + 1))
        first = first_exon[:-1]
        shared = (
            *("source", "contigs", "tag_sets", "ids", "version", "gene"),
            *("cds_start", "cds_end", "cds_phase", "tag_set", "lone"),
        )
        made = cls(
            **{name: getattr(annotation, name) for name in shared},
            genes=annotation.gene_names,
            gene_ids=annotation.genes,
            contig=exons.contig[first],
            strand=exons.strand[first],
            main=annotation.lone.copy(),
            first_exon=first_exon,
            exon_start=exons.start,
            exon_end=exons.end,
        )
        length = np.add.reduceat(exons.end - exons.start, first)
        lacks = [~made.tagged(*tags) for tags in reversed(MAIN_TAGS)]
        order = np.lexsort((-length, -annotation.cds_length, *lacks, made.gene))
        made.main[order[np.diff(made.gene[order], prepend=-1) != 0]] = True
        return made


def read_transcripts(source: "Source | Annotation | Transcripts") -> Transcripts:
    """Read an annotation. A large file is parsed once, and from then on opened from an index."""
    if isinstance(source, Transcripts):
        return source

    def parse() -> Transcripts:
        from splicewise.formats.annotation import Annotation, read_annotation  # imports polars

        return Transcripts.from_annotation(
            source if isinstance(source, Annotation) else read_annotation(source)
        )

    return indexed(source, Transcripts, parse)


class _Names:
    """Finds a name in a list, in whatever case, unless some entry has just the given spelling."""

    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._first: dict[str, int] = {}
        self._codes = np.fromiter(
            map(self._first.setdefault, map(str.upper, names), count()), np.int32
        )

    def find(self, name: str) -> Integers:
        found = np.flatnonzero(self._codes == self._first.get(name.upper(), -1))
        exact = np.array([self._names[at] == name for at in found], bool)
        return found[exact] if exact.any() else found


def _place(contig: Integers, position: Integers) -> Integers:
    """One number that sorts by contig and then by position."""
    return (contig << 37) + position.clip(0, (1 << 37) - 1)


def _expand(starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """For every number in some ranges, the range's index and the number."""
    sizes = ends - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (ends - sizes.cumsum())[owner]
