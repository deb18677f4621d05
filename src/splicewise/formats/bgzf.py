"""BGZF: gzip in blocks, which every gzip reader takes, and which tabix and samtools can index."""

import io
import struct
from typing import BinaryIO

from isal import isal_zlib

# A bgzip file is a chain of whole gzip files, so only this last, empty one shows that none is lost.
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
_HEADER = BGZF_END[:16]
# Bytes of text in a block. Even random ones must come to less than 64 KiB when compressed.
_BLOCK = 0xF000


def starts_bgzf(head: bytes) -> bool:
    return (head[:4], head[10:16]) == (_HEADER[:4], _HEADER[10:])


class BgzfWriter(io.RawIOBase):
    """Compresses onto `stream`, a block for each call. The caller ends it with BGZF_END.

    With pysam's writer, even at its fastest level, `scan --all` takes a quarter more CPU time.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: memoryview) -> int:  # type: ignore[override]
        text = data[:_BLOCK]
        packed = isal_zlib.compress(text, 1, wbits=-15)
        ending = struct.pack("<II", isal_zlib.crc32(text), len(text))
        self._stream.write(_HEADER + struct.pack("<H", len(packed) + 25) + packed + ending)
        return len(text)
