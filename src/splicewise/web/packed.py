"""Unpacks a compressed file in memory. A browser can read neither bgzip, bzip2 nor xz."""

from io import BytesIO

from xopen import xopen

from splicewise.formats.bgzf import BGZF_END, starts_bgzf
from splicewise.formats.files import DAMAGED
from splicewise.web.refusals import Refusal


def unpack(content: bytes, max_bytes: int, max_bases: int) -> str:
    """The text of a plain or compressed file, of which no more than `max_bytes` are ever held."""
    damaged = Refusal("the file is damaged or cut short", "content")
    if starts_bgzf(content) and BGZF_END not in content:
        raise damaged
    try:
        with xopen(BytesIO(content), "rb", threads=0) as stream:
            plain = stream.read(max_bytes + 1)
    except (OSError, ImportError, *DAMAGED) as error:
        raise damaged from error
    if len(plain) > max_bytes:
        limit = f"{max_bases:,} bases or residues"
        raise Refusal.too_large(f"over {max_bytes:,} bytes", limit, "content")
    if b"\0" in plain:
        advice = "save it as FASTA, GenBank, VCF or CSV, in UTF-8"
        raise Refusal(f"the file is not plain text; {advice}", "content")
    return plain.decode(errors="replace")
