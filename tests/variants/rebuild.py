"""The mRNA of a predicted chain, worked out on plain strings, to hold the answers against."""

import re

STOPS = ("TAA", "TAG", "TGA")
_CHANGE = r"([-*]?\d+)(?:_([-*]?\d+))?(delins|del|dup|ins|\w>)(\[(?:[^][]|\[\d+\])*\]|[^;]*)"
_POINT = r"([-*]?\d+)([-+]\d+)?"


def other_strand(sequence):
    return sequence.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def spliced(sequence, cuts):
    return "".join(sequence[a:b] for a, b in zip(cuts[::2], cuts[1::2], strict=True))


class Gene:
    """A transcript on the forward strand of `sequence`; `cds` is in the RNA, or None."""

    def __init__(self, sequence, cuts, cds):
        self.sequence, self.cuts, self.cds = sequence, cuts, cds
        self.rna = spliced(sequence, cuts)

    def index(self, number):
        first, last = self.cds or (0, len(self.rna))
        if number.startswith("*"):
            return last + int(number[1:]) - 1
        return first + int(number) - (int(number) > 0)

    def place(self, number, offset):
        index = self.index(number)
        for start, end in zip(self.cuts[::2], self.cuts[1::2], strict=True):
            if index < end - start or end == self.cuts[-1]:
                return start + index + int(offset or 0)
            index -= end - start

    def bases(self, text):
        """Of an insertion, with a dot for each base that the name only counts."""
        if counted := re.fullmatch(r"n\[(\d+)\]", text):
            return "." * int(counted[1])
        if text.startswith("["):
            return "".join(map(self.bases, text[1:-1].split(";")))
        if text.isalpha():
            return text.upper().replace("U", "T")
        ends = [self.place(*point) for point in re.findall(_POINT, text)]
        return self.sequence[ends[0] : ends[-1] + 1]

    def apply(self, name):
        """The RNA that an r. name describes."""
        inner = re.fullmatch(r"r\.(?:\[\((.*)\)\]|\((.*)\))", name)
        rna = self.rna
        for first, last, kind, new in reversed(re.findall(_CHANGE, inner[1] or inner[2])):
            start, end = self.index(first), self.index(last or first) + 1
            if kind == "ins":
                assert end == start + 2
                start = end = start + 1
            if kind.endswith(">"):
                assert self.bases(kind[0]) == rna[start]
            new = self.rna[start:end] * 2 if kind == "dup" else new and self.bases(new)
            rna = rna[:start] + new + rna[end:]
        return rna


def is_named(rna, named):
    return len(rna) == len(named) and all(b in (a, ".") for a, b in zip(rna, named, strict=True))


def decays(rna, start, last_exon):
    """Whether reading from `start` meets a stop over 50 bases before the last junction."""
    stops = (at + 3 for at in range(start, len(rna) - 2, 3) if rna[at : at + 3] in STOPS)
    return len(rna) - last_exon - next(stops, len(rna)) > 50
