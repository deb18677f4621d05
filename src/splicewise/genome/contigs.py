"""Match contig names between files that follow different conventions."""

from collections.abc import Collection, Iterable
from itertools import islice

from splicewise.errors import DataError


def contig_key(name: str) -> str:
    """Reduce a name to what the UCSC and Ensembl conventions share.

    >>> contig_key("chr1") == contig_key("1"), contig_key("chrM") == contig_key("MT")
    (True, True)
    """
    key = name.upper().removeprefix("CHR")
    return "MT" if key == "M" else key


class ContigMatcher:
    """Find the genome's name for a contig, one name at a time.

    An exact match wins. A loose one counts only if a single contig of the genome fits it.

    >>> ContigMatcher(["1", "MT"]).find("chrM")
    'MT'
    """

    def __init__(self, genome_names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(genome_names)
        self._loose: dict[str, str | None] = {}
        for name in self._exact:
            key = contig_key(name)
            self._loose[key] = None if key in self._loose else name

    def find(self, name: str) -> str | None:
        return name if name in self._exact else self._loose.get(contig_key(name))


def match_contigs(
    names: Collection[str], genome_names: Collection[str], source: str, genome_source: str
) -> dict[str, str]:
    """Map each name that the genome holds to the genome's spelling; refuse if none does.

    >>> match_contigs(["chr1", "chr9"], ["1", "2"], "genes.gtf", "genome.fa")
    {'chr1': '1'}
    """
    matcher = ContigMatcher(genome_names)
    matches = {name: found for name in names if (found := matcher.find(name)) is not None}
    if names and not matches:
        raise no_shared_contig(names, genome_names, source, genome_source)
    return matches


def no_shared_contig(
    names: Iterable[str], genome_names: Iterable[str], source: str, genome_source: str
) -> DataError:
    """The error for two files that have no contig in common."""
    given, expected = (", ".join(islice(each, 3)) for each in (names, genome_names))
    return DataError(
        f"no contig of {source} (such as {given}) is in {genome_source} (such as {expected}); "
        "use files of the same assembly, or rename the contigs"
    )
