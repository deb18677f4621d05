"""Scanned sites as TSV, BED, GFF3 and the splice scores that minimap2 and miniprot read."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.fasta import Batch
from splicewise.formats.rows import Fixed, Labels, Part, Spans, format_rows

SiteFormat = Literal["tsv", "bed", "gff3", "spsc"]

# `Sites.kind` is a row of this table.
KINDS = [
    ("+", "donor", "GT"),
    ("+", "donor", "GC"),
    ("+", "acceptor", "AG"),
    ("-", "donor", "GT"),
    ("-", "donor", "GC"),
    ("-", "acceptor", "AG"),
]
# From the junction to the dinucleotide's first base on the forward strand
MOTIF_SHIFT = np.array([0, 0, -2, -2, -2, 0])
COLUMNS = ("contig", "junction", "strand", "site", "score", "probability", "motif")
# miniprot scores a site that the file leaves out as -7; minimap2 as -5, after scaling by 0.7.
SPSC_ABSENT = -7

_ONTOLOGY = {"donor": "five_prime_cis_splice_site", "acceptor": "three_prime_cis_splice_site"}


class Sites(NamedTuple):
    """Sites on the records of a batch, as parallel arrays."""

    batch: Batch
    record: NDArray[np.intp]
    junction: NDArray[np.int64]
    kind: NDArray[np.intp]
    score: NDArray[np.floating]
    probability: NDArray[np.floating]
    bits: NDArray[np.floating]  # log2 of the odds of a real site over the background's odds

    def contigs(self) -> Spans:
        bounds = self.batch.name_bounds
        return Spans(self.batch.names, bounds[:-1][self.record], bounds[1:][self.record])

    def labels(self, template: str) -> Labels:
        """Text that depends on the kind alone. One part for several columns is faster to write."""
        texts = [
            template.format(
                strand=strand, site=site, motif=motif, letter=site[0].upper(), term=_ONTOLOGY[site]
            )
            for strand, site, motif in KINDS
        ]
        return Labels(self.kind, texts)


def _tsv(sites: Sites) -> list[Part]:
    return [
        *(b"\t", sites.junction, sites.labels("\t{strand}\t{site}\t"), Fixed(sites.score, 2)),
        *(b"\t", Fixed(sites.probability, 4), sites.labels("\t{motif}\n")),
    ]


def _bed(sites: Sites) -> list[Part]:
    start = sites.junction + MOTIF_SHIFT[sites.kind]
    shade = Fixed(sites.probability * 1000, 0, missing=b"0")
    return [
        b"\t",
        start,
        b"\t",
        start + 2,
        sites.labels("\t{site}\t"),
        shade,
        sites.labels("\t{strand}\n"),
    ]


def _gff3(sites: Sites) -> list[Part]:
    start = sites.junction + MOTIF_SHIFT[sites.kind]
    return [
        *(sites.labels("\tsplicewise\t{term}\t"), start + 1, b"\t", start + 2, b"\t"),
        Fixed(sites.score, 2, missing=b"."),
        sites.labels("\t{strand}\t.\tName={site};motif={motif};probability="),
        *(Fixed(sites.probability, 4), b"\n"),
    ]


def _spsc(sites: Sites) -> list[Part]:
    # Both aligners would read NA as 0, which favours the site over those left out.
    score = Fixed(2 * sites.bits, 0, missing=b"%d" % SPSC_ABSENT)
    return [b"\t", sites.junction, sites.labels("\t{strand}\t{letter}\t"), score, b"\n"]


class Layout(NamedTuple):
    header: bytes
    after_contig: Callable[[Sites], list[Part]]
    by_motif: bool  # rows hold the dinucleotide's interval, and are sorted by it

    def format(self, sites: Sites) -> bytes:
        return format_rows([sites.contigs(), *self.after_contig(sites)])


LAYOUTS: dict[SiteFormat, Layout] = {
    "tsv": Layout("\t".join(COLUMNS).encode() + b"\n", _tsv, False),
    "bed": Layout(b"", _bed, True),
    "gff3": Layout(b"##gff-version 3\n", _gff3, True),
    "spsc": Layout(b"", _spsc, False),
}
