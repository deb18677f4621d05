"""Where the run's protein tables came from, by their digests and receipts."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from splicewise.assets.sources import file_digest, read_receipt
from splicewise_studies.common.claims import listed

# The human, mouse and rat tables behind the manual's figures.
SNAPSHOT_DIGESTS = (
    "5381253dcfb8b62c6ddccb70d47fc7bcfcd58a070c43cb96a711a25def9978d5",
    "bc3a082f26519cfe35921de69647ee46b2fe9f2614beeca81cc8f72aee79c91b",
    "1626ddadf4354209b18bbf3038fa295498814df8c0836c2a255adf1b48ef4277",
)
SNAPSHOT = (
    "a snapshot of UniProt joined from public copies of 2014 to 2023, **not a real export** "
    "(keywords and InterPro entries are complete for human alone, without repeats and sites)"
)


def describe_origins(tables: Mapping[str, str]) -> str:
    """A sentence for each origin. `tables` has the path of each species' table."""
    origins = defaultdict(list)
    for species, path in tables.items():
        origins[_origin(path)].append(species)
    return " ".join(f"The {listed(s)} proteins are from {origin}." for origin, s in origins.items())


def _origin(path: str) -> str:
    if file_digest(path) in SNAPSHOT_DIGESTS:
        return SNAPSHOT
    if (receipt := read_receipt(path)) is None:
        return f"`{Path(path).name}`"
    return f"UniProt release {receipt.release}" if receipt.release else "UniProt, release unknown"
