"""A consequence as an HGVS r. name, and as a sentence."""

import numpy as np

from splicewise.variants.consequence import Change, Consequence, Locus, Piece, Span
from splicewise.variants.edits import MAX_ALLELE, Status
from splicewise.variants.notation import point

LONGEST_SPELT = 30  # more bases of an intron than this are given by their positions
NO_CHANGE = "No change in splicing is predicted."
NO_TRANSCRIPT = "A splice site is predicted to be {}; an annotation with strands would tell more."
NO_CHAIN = "A splice site is predicted to be {}, but no other chain of exons lies within reach."
_DONE = {"exon_skipping": "skipped", "exon_deletion": "deleted", "exon_duplication": "duplicated"}
REASONS = {
    Status.NO_GENE: "The variant touches no transcript of the annotation.",
    Status.UNKNOWN_CONTIG: "The genome has no such contig.",
    Status.OUTSIDE_CONTIG: "The position lies outside its contig.",
    Status.REF_MISMATCH: "The reference allele is not what the genome has there.",
    Status.NO_ALT: "The record has no alternative allele.",
    Status.SPANNING_DELETION: "The allele stands for a deletion that another record describes.",
    Status.SYMBOLIC: "The record does not say which bases this symbolic allele changes.",
    Status.BREAKEND: "Breakends are not scored.",
    Status.INVALID_ALLELE: "An allele is not DNA.",
    Status.AMBIGUOUS_BASE: "A changed base is N.",
    Status.NO_CHANGE: "The two alleles are the same.",
    Status.TOO_LONG: f"An allele has over {MAX_ALLELE:,} bases.",
    Status.NEAR_GAP: "N or the contig's end hides a splice site that the variant could change.",
}


def rna_name(locus: Locus, consequence: Consequence, numbered: Span) -> str:
    """`numbered` is the part of the RNA whose bases count from 1: the CDS, or else all of it."""
    cuts = np.array(locus.cuts)

    def number(index: int, distance: int = 0) -> str:
        first, last = numbered
        base = f"*{index - last + 1}" if index >= last else str(index - first + (index >= first))
        return f"{base}{distance:+}" if distance else base

    def stretch(low: int, high: int) -> str:
        return number(low) if high == low + 1 else f"{number(low)}_{number(high - 1)}"

    def piece(part: Piece) -> str:
        if isinstance(part, str):
            return _rna(part) if len(part) <= LONGEST_SPELT else f"n[{len(part)}]"
        ends = (number(*point(cuts, at)[:2]) for at in (part[0], part[1] - 1))
        return "_".join(dict.fromkeys(ends))

    def name(change: Change) -> str:
        start, end, gained = change.start, change.end, change.gained
        if not gained:
            return f"{stretch(start, end)}del"
        if start == end and (gained <= LONGEST_SPELT or consequence.kind == "exon_duplication"):
            copy = locus.spell(change.pieces)
            for low in (start, start - gained):
                if locus.rna(low, low + gained) == copy:
                    return f"{stretch(low, low + gained)}dup"
        if gained <= LONGEST_SPELT:
            new = _rna(locus.spell(change.pieces))
        else:
            new = ";".join(map(piece, change.pieces))
            new = f"[{new}]" if len(change.pieces) > 1 else new
        if start == end:
            return f"{stretch(start - 1, start + 1)}ins{new}"
        if gained == end - start == 1:
            return f"{number(start)}{_rna(locus.rna(start, end))}>{new}"
        return f"{stretch(start, end)}delins{new}"

    names = [name(change) for change in consequence.changes]
    if len(names) < 2:
        return f"r.({names[0] if names else '='})"
    return f"r.[({';'.join(names)})]"


def _rna(dna: str) -> str:
    return dna.lower().replace("t", "u")


def _bases(count: int) -> str:
    return f"{count:,} base" + "s" * (count != 1)


def _event(consequence: Consequence, lone: bool) -> str:
    kind, numbers, extent, detail = consequence[:4]
    exons, verb = "the exon" if lone else f"exon {numbers[0]}", "is"
    if len(numbers) > 1:
        joint = "and" if len(numbers) == 2 else "to"
        exons, verb = f"exons {numbers[0]} {joint} {numbers[-1]}", "are"
    intron = "the intron" if lone else f"intron {numbers[0]}"
    if kind == "pseudoexon":
        source = f"the insertion in {intron}" if detail == "inserted" else intron
        return f"a new exon of {_bases(extent)} is made from {source}"
    if detail == "new intron":
        return f"a new intron of {_bases(-extent)} is cut from {exons}"
    if detail == "partly":
        return f"{exons} {verb} {_DONE[kind]} in whole or in part"
    if kind == "intron_retention":
        return f"{intron} is retained"
    if kind.endswith("_shift"):
        way = "intron" if extent > 0 else "exon"
        return f"the {kind.partition('_')[0]} of {exons} moves {_bases(abs(extent))} into the {way}"
    return f"{exons} {verb} {_DONE[kind]}"


def _outcome(consequence: Consequence) -> str:
    size = consequence.size_change
    text = f"{'gains' if size > 0 else 'loses'} {_bases(abs(size))}" if size else "keeps its length"
    if consequence.codon == "start":
        return (
            f"{text}, with its start codon" if size < 0 else f"{text}, and its start codon is lost"
        )
    if consequence.frame is None:
        return text
    if consequence.frame == "non_coding":
        return f"{text} outside the coding sequence"
    if consequence.frame == "frameshift":
        text += ", which shifts the frame"
    else:
        text += " in frame" if size else " and its frame"
    if consequence.codon == "stop":
        text += " and removes the stop codon"
    elif consequence.codon and consequence.frame == "in_frame":
        text += ", with a new stop codon"
    return f"{text}; nonsense-mediated decay is {'' if consequence.nmd else 'not '}expected"


def sentence(best: Consequence, runner_up: Consequence | None, likely: bool, lone: bool) -> str:
    opening = "Predicted" if likely else "Predicted, if splicing changes"
    # The variant's own bases, or a second event, may add to the change in length.
    joint = "so" if best.extent == best.size_change else "and in all"
    text = f"{opening}: {_event(best, lone)}, {joint} the RNA {_outcome(best)}."
    if runner_up:
        text += f" Nearly as likely: {_event(runner_up, lone)} ({runner_up.size_change:+,})."
    return text
