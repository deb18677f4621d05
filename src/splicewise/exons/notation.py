"""Conditions, and the paper's notation for them: `([-1,+5] = GN, {T,C,A}G) & (contrast < 1.1)`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from splicewise.exons.candidates import CONTRAST, Candidate, label

_SYMBOLS = {"R": "AG", "Y": "CT", "N": "ACGT"}
_SYMBOL = r"\{[ACGT,]+\}|[ACGTRYN]"


class Split(NamedTuple):
    """Asks whether a candidate is one of `values`, or whether contrast reaches `threshold`."""

    candidate: Candidate
    values: frozenset[str] = frozenset()
    threshold: float = 0.0


class Condition(NamedTuple):
    split: Split
    holds: bool


def words(length: int) -> list[str]:
    """All bases or pairs, in the order of their codes."""
    return ["".join(letters) for letters in product("ACGT", repeat=length)]


@lru_cache(1024)  # the rules of a tree repeat the conditions near its root
def parse_condition(text: str) -> Condition:
    """Read one condition, without its brackets.

    >>> sorted(parse_condition("[+5,+6] != RT, GA").split.values)
    ['AT', 'GA', 'GT']
    """
    subject, operator, value = text.split(" ", 2)
    if subject == "contrast":
        return Condition(Split(CONTRAST, threshold=float(value)), operator == ">=")
    values: set[str] = set()
    for pattern in value.split(", "):
        choices = (
            _SYMBOLS.get(symbol, symbol.strip("{}").replace(",", ""))
            for symbol in re.findall(_SYMBOL, pattern)
        )
        values.update(map("".join, product(*choices)))
    candidate = tuple(int(position) for position in subject.strip("[]").split(","))
    return Condition(Split(candidate, frozenset(values)), operator == "=")


@lru_cache(1024)
def write_condition(condition: Condition) -> str:
    """The reverse of `parse_condition`.

    >>> write_condition(parse_condition("[-1,+5] = GN, {T,C,A}G"))
    '[-1,+5] = GN, NG'
    """
    (candidate, values, threshold), holds = condition
    if candidate == CONTRAST:
        return f"contrast {'>=' if holds else '<'} {threshold:g}"
    patterns = [_symbol("".join(sorted(values)))] if len(candidate) == 1 else _pair_patterns(values)
    return f"{label(candidate)} {'=' if holds else '!='} {', '.join(patterns)}"


def write_rule(conditions: Sequence[Condition]) -> str:
    """A path from the root, written as the paper does: the last condition first."""
    return " & ".join(f"({write_condition(condition)})" for condition in reversed(conditions))


def _pair_patterns(pairs: frozenset[str]) -> list[str]:
    rows = [first for first in "ACGT" if all(first + second in pairs for second in "ACGT")]
    columns = [second for second in "ACGT" if all(first + second in pairs for first in "ACGT")]
    firsts_of: dict[str, str] = {}
    for first in "ACGT":
        rest = "".join(base for base in "ACGT" if first + base in pairs and base not in columns)
        if rest and first not in rows:
            firsts_of[rest] = firsts_of.get(rest, "") + first
    return [
        *([_symbol("".join(rows)) + "N"] if rows else []),
        *(["N" + _symbol("".join(columns))] if columns else []),
        *(_symbol(firsts) + _symbol(seconds) for seconds, firsts in firsts_of.items()),
    ]


def _symbol(bases: str) -> str:
    short = {letters: symbol for symbol, letters in _SYMBOLS.items()}
    return bases if len(bases) == 1 else short.get(bases, "{" + ",".join(bases) + "}")
