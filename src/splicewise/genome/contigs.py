"""Match contig names between files that follow different conventions, and tell human builds."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from splicewise.errors import DataError

BUILDS = ("GRCh37", "GRCh38")
# Each human chromosome's RefSeq version in GRCh37, which GRCh38 raised by one, and its length in
# the two builds. The accessions run from NC_000001 to NC_000024.
_HUMAN = {
    "1": (10, 249_250_621, 248_956_422),
    "2": (11, 243_199_373, 242_193_529),
    "3": (11, 198_022_430, 198_295_559),
    "4": (11, 191_154_276, 190_214_555),
    "5": (9, 180_915_260, 181_538_259),
    "6": (11, 171_115_067, 170_805_979),
    "7": (13, 159_138_663, 159_345_973),
    "8": (10, 146_364_022, 145_138_636),
    "9": (11, 141_213_431, 138_394_717),
    "10": (10, 135_534_747, 133_797_422),
    "11": (9, 135_006_516, 135_086_622),
    "12": (11, 133_851_895, 133_275_309),
    "13": (10, 115_169_878, 114_364_328),
    "14": (8, 107_349_540, 107_043_718),
    "15": (9, 102_531_392, 101_991_189),
    "16": (9, 90_354_753, 90_338_345),
    "17": (10, 81_195_210, 83_257_441),
    "18": (9, 78_077_248, 80_373_285),
    "19": (9, 59_128_983, 58_617_616),
    "20": (10, 63_025_520, 64_444_167),
    "21": (8, 48_129_895, 46_709_983),
    "22": (10, 51_304_566, 50_818_468),
    "X": (10, 155_270_560, 156_040_895),
    "Y": (9, 59_373_566, 57_227_415),
}
_ALIASES = {f"NC_{number:06}": key for number, key in enumerate(_HUMAN, 1)}
_ALIASES |= {"NC_012920": "MT", "M": "MT"}
_REFSEQ = re.compile(r"(NC_\d{6})\.(\d{1,4})")


class BuildMismatchError(DataError):
    """A RefSeq name's version shows that it belongs to another build than the genome."""


def contig_key(name: str) -> str:
    """Reduce a name to what the UCSC, Ensembl and (for humans) RefSeq conventions share.

    >>> [contig_key(name) for name in ("chr16", "16", "NC_000016.10", "chrM")]
    ['16', '16', '16', 'MT']
    """
    key = name.upper().removeprefix("CHR")
    versioned = _REFSEQ.fullmatch(key)
    return _ALIASES.get(versioned[1] if versioned else key, key)


def contig_build(name: str, length: int | None = None) -> str | None:
    """The build of a human chromosome, if its RefSeq version or else its length tells it.

    >>> contig_build("NC_000016.9"), contig_build("chr16", 90_338_345), contig_build("chr16")
    ('GRCh37', 'GRCh38', None)
    """
    if (key := contig_key(name)) not in _HUMAN:
        return None
    first, *lengths = _HUMAN[key]
    if versioned := _REFSEQ.fullmatch(name.upper()):
        step = int(versioned[2]) - first
        return "a build before GRCh37" if step < 0 else dict(enumerate(BUILDS)).get(step)
    return BUILDS[lengths.index(length)] if length in lengths else None


def chromosome_lengths(build: str) -> dict[str, int]:
    """The lengths of 1 to 22, X and Y in one of BUILDS."""
    return {key: row[1 + BUILDS.index(build)] for key, row in _HUMAN.items()}


def genome_build(lengths: Mapping[str, int]) -> str | None:
    """GRCh37 or GRCh38, if all the chromosomes that tell a build agree on it."""
    builds = {contig_build(name, length) for name, length in lengths.items()} - {None}
    return builds.pop() if len(builds) == 1 and builds < set(BUILDS) else None


class ContigMatcher:
    """Find the genome's name for a contig, one name at a time.

    An exact match wins. A loose one counts only if a single contig of the genome fits it. Give
    the genome's lengths by name, so that a RefSeq name of another build is always noticed.

    >>> ContigMatcher(["1", "MT"]).find("chrM")
    'MT'
    """

    def __init__(
        self, genome: Iterable[str], source: str = "the input", genome_source: str = "the genome"
    ) -> None:
        self._lengths = genome if isinstance(genome, Mapping) else dict.fromkeys(genome)
        self._source, self._genome_source = source, genome_source
        self._loose: dict[str, str | None] = {}
        for name in self._lengths:
            key = contig_key(name)
            self._loose[key] = None if key in self._loose else name

    def find(self, name: str) -> str | None:
        """The genome's name or None. Raises BuildMismatchError for another build's name."""
        if name in self._lengths:
            return name
        found = self._loose.get(contig_key(name))
        if found is not None and (given := contig_build(name)):
            held = contig_build(found, self._lengths[found])
            if held not in (None, given):
                raise BuildMismatchError(
                    f"{name} in {self._source} belongs to {given}, but {found} in "
                    f"{self._genome_source} belongs to {held}; use files of the same build"
                )
        return found


def match_contigs(
    names: Collection[str], genome_names: Collection[str], source: str, genome_source: str
) -> dict[str, str]:
    """Map each name that the genome holds to the genome's spelling; refuse if none does.

    >>> match_contigs(["chr1", "chr9"], ["1", "2"], "genes.gtf", "genome.fa")
    {'chr1': '1'}
    """
    matcher = ContigMatcher(genome_names, source, genome_source)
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
