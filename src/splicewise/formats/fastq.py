"""FASTQ reads, as FASTA."""

from collections.abc import Iterator
from io import BufferedReader, TextIOWrapper

from splicewise.errors import DataError


def starts_fastq(head: bytes) -> bool:
    return head.lstrip().startswith(b"@")


def fastq_as_fasta(stream: BufferedReader, source: str) -> Iterator[bytes]:
    r"""Each read on four lines, so that a fault in its bases is reported on the right one.

    >>> from io import BytesIO
    >>> list(fastq_as_fasta(BufferedReader(BytesIO(b"@read one\nACGT\n+\n@>II\n")), "reads.fq"))
    [b'>read one\nACGT\n\n\n']
    """
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    text, done = TextIOWrapper(stream, "ascii", "surrogateescape"), 0
    while stream.peek(1)[:1].isspace():
        stream.read(1)
    try:
        for title, bases, _ in FastqGeneralIterator(text):
            yield f">{title}\n{bases}\n\n\n".encode("ascii", "surrogateescape")
            done += 1
    except ValueError as error:
        if isinstance(error, DataError):
            raise
        raise DataError(
            f"{source}, read {done + 1:,}: the FASTQ is damaged or cut short ({error!s:.200})"
        ) from error
