"""From a variant's name to its allele on the genome, or to the reason why it has none."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from splicewise.formats.dna import N, decode, encode
from splicewise.genome.contigs import BuildMismatchError, ContigMatcher, contig_build, contig_key
from splicewise.genome.hgvs_coordinates import genome_base, transcript_base
from splicewise.genome.hgvs_grammar import (
    LONGEST_EDIT,
    Name,
    Point,
    Span,
    UnplacedError,
    parse_name,
    too_long,
)
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts

_GENOMIC = re.compile(r"(?i)N[CGTW]_[\d.]+|LRG_\d+|chr\w+")
_ACCESSION = re.compile(r"(?i)[NX][MR]_.*|ENS[A-Z]*T\d.*|LRG_\d+t\d+")
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_MATCHERS: "WeakKeyDictionary[Genome, ContigMatcher]" = WeakKeyDictionary()
_HG19_CHRM = 16_571  # bases; UCSC took another person's mitochondrion than GRCh37 did
_STEP = 256  # bases fetched at a time, in search of a repeat's start


class Allele(NamedTuple):
    """A VCF allele. One that is not `placed` has position 0 and no contig or bases."""

    contig: str  # as the genome spells it
    position: int  # from 1
    ref: str
    alt: str
    transcript: int = -1  # the index of the one that numbered the name's bases
    status: str = "scored"
    reason: str = ""  # a sentence, unless the status is "scored"

    @property
    def placed(self) -> bool:
        """True if the status is "scored" or "other_transcript_version"."""
        return self.position > 0


def resolve(name: str, transcripts: Transcripts | None, genome: Genome) -> Allele:
    """The allele of an HGVS name, shifted left as in VCF, or of chr-pos-ref-alt, as it is given.

    A bad name never raises: its status says what is wrong.

    >>> genome = Genome({"chr1": "GATTTACA"})
    >>> resolve("1:g.5del", None, genome)[:4], resolve("1-2-C-T", None, genome).status
    (('chr1', 2, 'AT', 'A'), 'ref_mismatch')
    """
    index = -1
    try:
        parsed = parse_name(name)
        if parsed.system in ("g", "vcf"):
            contig = _contig(parsed.references[0], parsed.build, genome)
            return Allele(contig, *_place(parsed, genome, contig, 1, genome_base, genome.name))
        if transcripts is None:
            raise UnplacedError(
                "unknown_transcript", f"A {parsed.system}. name needs an annotation of the genes."
            )
        index, asked = _transcript(parsed, transcripts)
        transcript = transcripts[index]
        if "differs_by_indels" in transcript.tags:
            raise UnplacedError(
                "transcript_differs_from_genome",
                f"{transcript.name} differs from the genome by insertions or deletions, so its "
                "numbers cannot be placed safely; give the g. name.",
            )
        contig = _contig(transcript.contig, None, genome)
        locate = partial(transcript_base, transcript, parsed.system)
        where = transcript.name + (f" (used in place of {asked})" if asked else "")
        try:
            allele = _place(parsed, genome, contig, transcript.strand or 1, locate, where)
        except UnplacedError as error:
            if not asked or asked in str(error):
                raise
            reason = f"{str(error)[:-1]}; the annotation lacks {asked}, which may differ."
            raise UnplacedError(error.status, reason) from None
        if not asked:
            return Allele(contig, *allele, index)
        reason = f"The annotation lacks {asked}, so the name was placed on {transcript.name}."
        return Allele(contig, *allele, index, "other_transcript_version", reason)
    except UnplacedError as error:
        return Allele("", 0, "", "", index, error.status, str(error))


def _find_contig(given: str, genome: Genome) -> str | None:
    if genome not in _MATCHERS:
        _MATCHERS[genome] = ContigMatcher(genome.lengths, "the name", "the genome")
    try:
        return _MATCHERS[genome].find(given)
    except BuildMismatchError as error:
        raise UnplacedError("other_build", f"{str(error).partition(';')[0]}.") from None


def _contig(given: str, build: str | None, genome: Genome) -> str:
    if (contig := _find_contig(given, genome)) is None:
        raise UnplacedError("unknown_contig", f"{genome.name} has no contig named {given}.")
    if genome.lengths[contig] == _HG19_CHRM and contig_key(given) == "MT" and given != contig:
        raise UnplacedError("other_build", f"hg19's {contig} is numbered otherwise than {given}.")
    held = contig_build(contig, genome.lengths[contig])
    if build and held and build != held:
        raise UnplacedError("other_build", f"The name is of {build}, but the genome is {held}.")
    return contig


def _transcript(name: Name, transcripts: Transcripts) -> tuple[int, str | None]:
    """The transcript's index, and the version that the name asks for if that is another one."""
    # A transcript's numbers hold on any build, so the chromosome in NC_...(NM_...) adds nothing.
    words = [word for word in name.references if not _GENOMIC.fullmatch(word)]
    named = [word for word in words if _ACCESSION.fullmatch(word)]
    if len(words) > 1 and not named:
        named = [word for word in words if not _is_gene(word, transcripts)]
    if len(chosen := named or words) != 1:
        raise UnplacedError(
            "unreadable_name", f"A {name.system}. name needs one transcript or gene in front."
        )
    (given,) = chosen
    found, asked = transcripts.find(given), None
    if not len(found) and (parts := re.fullmatch(r"(.+)\.\d+", given)):
        found, asked = transcripts.find(parts[1]), given
        found = found[[transcripts.ids[at].upper() == parts[1].upper() for at in found]]
    if not len(found):
        what = "transcript" if _ACCESSION.fullmatch(given) else "transcript or gene"
        raise UnplacedError("unknown_transcript", f"The annotation has no {what} named {given}.")
    index = int(found[0])
    if asked and name.system == "n":
        raise UnplacedError(
            "unknown_transcript",
            f"The annotation has {transcripts[index].name}, not {asked}, and n. positions often "
            "move between versions; give the g. name.",
        )
    gene = transcripts.genes[transcripts.gene[index]]
    for word in words:
        # A symbol that the annotation does not know may be the gene's former one.
        if word != given and _is_gene(word, transcripts):
            others = transcripts.gene[transcripts.find(word)]
            if transcripts.gene[index] not in others:
                raise UnplacedError("gene_mismatch", f"{given} belongs to {gene}, not to {word}.")
    return index, asked


def _is_gene(word: str, transcripts: Transcripts) -> bool:
    found = transcripts.find(word)
    return bool(len(found)) and not word.upper().startswith(transcripts.ids[found[0]].upper())


def _place(
    name: Name, genome: Genome, contig: str, strand: int, locate: Callable[[Point], int], where: str
) -> tuple[int, str, str]:
    """The position, REF and ALT. `locate` gives a base's index in the contig."""

    def read(span: Span) -> tuple[int, int, str]:
        first, last = locate(span.first), locate(span.last)
        if (last - first) * strand < 0:
            raise UnplacedError("unreadable_name", f"{span.first} comes after {span.last}.")
        start, end = min(first, last), max(first, last) + 1
        if start < 0 or end > genome.lengths[contig]:
            raise UnplacedError(
                "outside_contig",
                f"The position lies outside {contig}, which has {genome.lengths[contig]:,} bases.",
            )
        if end - start > LONGEST_EDIT:
            raise too_long()
        return start, end, _on_strand(decode(genome.fetch(contig, start, end)), strand)

    start, end, old = read(name.span)
    _check_stated(name, old, where)
    new = "".join(piece if isinstance(piece, str) else read(piece)[2] for piece in name.inserted)
    if name.kind == "insertion":
        if end - start != 2:
            raise UnplacedError(
                "unreadable_name", "An insertion needs the two bases around it, as in 12_13insA."
            )
        start, old = start + 1, ""
    elif name.kind == "duplication":
        old, new = "", old
    elif name.kind == "inversion":
        new = _on_strand(old, -1)
    if old == new:
        raise UnplacedError("no_change", "The name's change leaves the bases as they are.")
    old, new = _on_strand(old, strand), _on_strand(new, strand)
    return (start + 1, old, new) if old and new else _indel(genome, contig, start, old, new)


def _check_stated(name: Name, held: str, where: str) -> None:
    if name.stated is None or name.stated in (held, len(held)):
        return
    first, last = name.span
    place = f"{first}" if first == last else f"{first}_{last}"
    place = f"position {first}" if name.system == "vcf" else f"{name.system}.{place}"
    if isinstance(name.stated, int):
        problem = f"The name counts {name.stated} bases, but {place} spans {len(held)}"
    else:
        given, found = (each[:20] + "..." * (len(each) > 20) for each in (name.stated, held))
        problem = f"The name says {given}, but {where} has {found} at {place}"
        if name.system in ("g", "vcf") and "N" not in held:
            problem += "; check the build"
    raise UnplacedError("ref_mismatch", f"{problem}.")


def _indel(genome: Genome, contig: str, start: int, old: str, new: str) -> tuple[int, str, str]:
    """A pure insertion or deletion at its leftmost place, with the base that VCF adds."""
    moved = encode(old or new)
    size, shift = len(moved), _STEP
    while shift == _STEP:
        before = genome.fetch(contig, start - _STEP, start)
        joined = np.concatenate([before, moved])
        stops = np.flatnonzero((before != joined[size:]) | (before == N))
        shift = len(before) - 1 - int(stops.max(initial=-1))
        start, moved = start - shift, joined[len(before) - shift :][:size]
    old, new = (decode(moved), "") if old else ("", decode(moved))
    if start:
        base = decode(genome.fetch(contig, start - 1, start))
        return start, base + old, base + new
    if not (base := decode(genome.fetch(contig, len(old), len(old) + 1))):
        raise UnplacedError("unsupported_change", f"The name deletes the whole of {contig}.")
    return 1, old + base, new + base


def _on_strand(bases: str, strand: int) -> str:
    return bases if strand > 0 else bases.translate(_COMPLEMENT)[::-1]
