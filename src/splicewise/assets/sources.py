"""The list of downloads, and the receipts that say where each copy came from.

Snakemake itself imports this file, so it needs nothing beyond Snakemake's own dependencies.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from splicewise.errors import UsageError


@dataclass(frozen=True)
class Source:
    """One entry of sources.yaml, which explains the fields."""

    name: str
    file: str
    url: str
    credit: str
    sha256: str | None = None
    members: str | None = None
    md5: str | None = None
    bases: int | None = None
    starts_with: str | None = None
    paged: bool = False
    fewest_rows: int = 0

    @property
    def whole_url(self) -> str:
        """The address from which to save it by hand. A paged source's own gives one page."""
        if not self.paged:
            return self.url
        return re.sub(r"\bsize=\d+", "compressed=true", self.url.replace("/search?", "/stream?"))

    @property
    def identity(self) -> str:
        """What fixes the content: its digest or, for live data, its address."""
        return self.sha256 or self.md5 or self.url


@dataclass(frozen=True)
class Receipt:
    """Kept beside a download once it has passed its check."""

    source: str
    origin: str  # the address, or "mirror"
    date: str
    sha256: str  # of the file as stored
    release: str | None  # UniProt's; None for other sources and for a copy of unknown age


@cache
def all_sources() -> dict[str, Source]:
    """Every source, by name."""
    entries = yaml.safe_load(Path(__file__).with_name("sources.yaml").read_bytes())
    return {name: Source(name, **entry) for name, entry in entries.items()}


def find_source(name: str) -> Source:
    """The source of this name.

    >>> find_source("hs3d_true_donors").file
    'EI_true.zip'
    """
    if name not in all_sources():
        raise UsageError(f"no source is named {name!r}; choose from {', '.join(all_sources())}")
    return all_sources()[name]


def file_digest(path: str | Path) -> str:
    """The SHA-256 of a file's bytes."""
    with open(path, "rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def receipt_path(download: str | Path) -> Path:
    """Where a download's receipt is kept."""
    return Path(f"{download}.receipt.json")


def read_receipt(download: str | Path) -> Receipt | None:
    """A file's receipt, or None if it has no readable one, as bundled and users' files do not."""
    try:
        return Receipt(**json.loads(receipt_path(download).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def is_intact(download: str | Path) -> bool:
    """Whether a download is still, byte for byte, what its receipt describes."""
    receipt = read_receipt(download)
    if receipt is None or not Path(download).is_file():
        return False
    return receipt.sha256 == file_digest(download)
