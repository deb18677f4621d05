"""The human genomes that can be given by name, and fetched piece by piece as they are needed."""

import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from splicewise.assets.cache import cache_folder
from splicewise.assets.download import Progress, fetch, find_mirror, to_stderr
from splicewise.assets.sources import Source, all_sources
from splicewise.errors import DataError
from splicewise.formats.dna import Bases, N, encode
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import open_input
from splicewise.genome.contigs import chromosome_lengths
from splicewise.genome.sequence import Genome, as_genome
from splicewise.genome.transcripts import Transcripts, read_transcripts

if TYPE_CHECKING:
    from splicewise.formats import annotation as annotations

NAMES = {"grch38": "GRCh38", "hg38": "GRCh38", "grch37": "GRCh37", "hg19": "GRCh37"}
UCSC = "https://hgdownload.soe.ucsc.edu/goldenPath"
NCBI = "https://ftp.ncbi.nlm.nih.gov/genomes/all/GCF/000/001/405"
REFSEQ = {"GRCh38": "GCF_000001405.40_GRCh38.p14", "GRCh37": "GCF_000001405.25_GRCh37.p13"}
# Both builds have this one. UCSC's hg19 has another person's as chrM, and calls this one chrMT.
MITOCHONDRION = {"GRCh38": "chrM", "GRCh37": "chrMT"}
MITOCHONDRION_LENGTH = 16_569
BLOCK = 1 << 22


def open_reference(
    genome: Sequences | Genome,
    annotation: "annotations.Source | annotations.Annotation | Transcripts | None" = None,
    progress: Progress | None = None,
) -> tuple[Genome, Transcripts | None]:
    """A genome and its transcripts, under the genome's names for the contigs.

    A named genome has RefSeq's transcripts, unless `annotation` gives others. `progress` is given
    a line about each download, in place of standard error.
    """
    opened = open_genome(genome, progress)
    if annotation is None and isinstance(opened, NamedGenome):
        annotation = opened.annotation()
    return opened, None if annotation is None else read_transcripts(annotation).on_genome(opened)


def open_genome(genome: Sequences | Genome, progress: Progress | None = None) -> Genome:
    """Like `as_genome`, but a build's name counts too, unless a file has that name."""
    if isinstance(genome, str | os.PathLike) and not os.path.isfile(genome):
        build = NAMES.get(str(genome).strip().lower())
        if build:
            return NamedGenome(build, progress)
    return as_genome(genome)


class NamedGenome(Genome):
    """The chromosomes of GRCh38 or GRCh37. Each is downloaded when it is first read."""

    def __init__(self, build: str, progress: Progress | None = None) -> None:
        self.name = build
        self.lengths = {f"chr{key}": length for key, length in chromosome_lengths(build).items()}
        self.lengths[MITOCHONDRION[build]] = MITOCHONDRION_LENGTH
        self._progress = progress or to_stderr
        self._mirror = find_mirror()
        self._folder = f"genomes/{build}"
        if self._mirror:  # its files may be excerpts, which must never pass for the real ones
            key = hashlib.sha256(os.fsencode(self._mirror.resolve())).hexdigest()
            self._folder += f"-mirror-{key[:12]}"
        self._open: dict[str, Bases] = {}

    def fetch(self, contig: str, start: int = 0, end: int | None = None) -> Bases:
        length = self.lengths[contig]
        start, end = max(start, 0), length if end is None else min(end, length)
        if start >= end:
            return np.empty(0, np.uint8)
        if contig not in self._open:
            path = self._cached(
                f"{contig}.bases",
                lambda work: self._unpack(contig, work),
                lambda path: path.stat().st_size == length,
            )
            self._open[contig] = np.asarray(np.memmap(path, np.uint8, "r"))
        return self._open[contig][start:end].copy()

    def annotation(self) -> Path:
        """RefSeq's GTF file for this build."""
        assembly = REFSEQ[self.name]
        file = f"{assembly}_genomic.gtf.gz"
        credit = "NCBI's RefSeq annotation"
        source = Source(f"{self.name}'s genes", file, f"{NCBI}/{assembly}/{file}", credit)
        try:
            return self._cached(file, lambda work: self._fetch_genes(source, work))
        except DataError as error:
            raise DataError(f"{error}. Or give the genes with --annotation") from error

    def _fetch_genes(self, source: Source, work: Path) -> Path:
        # NCBI replaces the file with each release, so there is no digest to know.
        path = fetch(replace(source, starts_with="#"), work, self._mirror, self._progress)
        self._progress(f"Indexing {source.name}; this is done once")
        return path

    def _cached(
        self,
        file: str,
        make: Callable[[Path], Path],
        is_whole: Callable[[Path], bool] = lambda path: True,
    ) -> Path:
        """A file of the cache, made by one thread of one process if it is not there."""
        name = f"{self._folder}/{file}"
        target = cache_folder(holding=name) / name
        if target.is_file() and is_whole(target):
            return target
        from filelock import FileLock  # slow to import, seldom needed

        target = cache_folder() / name
        work = target.with_name(f"{file}.partial")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not (target.is_file() and is_whole(target)):
                    shutil.rmtree(work, ignore_errors=True)  # what a killed run left
                    try:
                        make(work).replace(target)
                    finally:
                        shutil.rmtree(work, ignore_errors=True)
        except OSError as error:
            raise DataError(
                f"cannot save {target}: {error.strerror}; set SPLICEWISE_CACHE to another folder"
            ) from error
        return target

    def _source(self, contig: str) -> Source:
        if contig == MITOCHONDRION[self.name]:
            ucsc, file = "hg38", "chrM.fa.gz"
        else:
            ucsc, file = "hg38" if self.name == "GRCh38" else "hg19", f"{contig}.fa.gz"
        url, name = f"{UCSC}/{ucsc}/chromosomes/{file}", f"{self.name} {contig}"
        for listed in all_sources().values():
            if listed.url == url and listed.md5:
                return replace(listed, name=name)
        credit = "the Genome Reference Consortium's assembly, from UCSC"
        return Source(
            name, file if ucsc == "hg19" else f"hg38/{file}", url, credit, starts_with=">"
        )

    def _unpack(self, contig: str, work: Path) -> Path:
        """Fetch a chromosome, and store a code for each base, so that any stretch is one read."""
        source, length = self._source(contig), self.lengths[contig]
        packed = fetch(source, work, self._mirror, self._progress)
        with open_input(packed) as stream, (work / "bases").open("wb") as bases:
            stream.readline()
            while block := stream.read(BLOCK):
                bases.write(encode(block.translate(None, b"\r\n")).data)
            found = bases.tell()
            # A mirror may hold only the part that the digest covers.
            if self._mirror and found == source.bases:
                bases.write(bytes([N]) * (length - found))
            elif found != length:
                origin = self._mirror / source.file if self._mirror else source.url
                raise DataError(
                    f"{origin} has {found:,} bases, but {source.name} has {length:,}; "
                    "nothing was kept"
                )
        return work / "bases"
