"""Sets of rules, published or learned: the one evaluator that runs them, and their files."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.compiled import kernel
from splicewise.errors import DataError
from splicewise.exons.candidates import CONTRAST, CONTRAST_REACH, contrast, offset
from splicewise.exons.notation import Condition, parse_condition, words, write_rule
from splicewise.formats.dna import Bases
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import SITES, Junctions, Site, Window, as_bases, as_junctions

_COUNTS = np.arange(CONTRAST_REACH - 1)
_CONTRASTS = contrast(_COUNTS[:, None], _COUNTS[None, :])
# Columns of a node. A child below zero is the leaf `-1 - child`.
_FIRST, _SECOND, _MASK, _IF_FALSE, _IF_TRUE = range(5)


class Rule(NamedTuple):
    """A leaf of a tree."""

    name: str
    conditions: tuple[Condition, ...]  # from the root down
    positive: bool
    score: float  # the estimated share of real sites among those that meet the rule


@kernel
def _walk(
    bases: Bases,
    junctions: Junctions,
    before: int,
    after: int,
    nodes: NDArray[np.int64],
    thresholds: NDArray[np.float64],
    contrasts: NDArray[np.float64],
    leaves: NDArray[np.int64],
) -> None:
    for row in range(junctions.size):
        at = junctions[row]
        if at < before or at + after > bases.size:
            continue
        seen = 0
        for index in range(at - before, at + after):
            seen |= bases[np.uint64(index)]
        if seen > 3:
            continue
        node, value = 0, -1.0
        while node >= 0:
            if nodes[node, _MASK] >= 0:
                pair = 4 * bases[at + nodes[node, _FIRST]] + bases[at + nodes[node, _SECOND]]
                holds = (nodes[node, _MASK] >> pair) & 1
            else:
                if value < 0:
                    intron = exon = 0
                    for step in range(CONTRAST_REACH - 2):  # C and T have odd codes
                        intron += bases[np.uint64(at - CONTRAST_REACH + step)] & 1
                        exon += bases[np.uint64(at + step)] & 1
                    value = contrasts[intron, exon]
                holds = value >= thresholds[node]
            node = nodes[node, _IF_FALSE + holds]
        leaves[row] = -1 - node


class RuleSet:
    """The leaves of one tree, so that every window meets exactly one rule."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self.scores = np.array([rule.score for rule in self.rules])
        self.positive = np.array([rule.positive for rule in self.rules])
        self.candidates = {c.split.candidate for rule in self.rules for c in rule.conditions}
        positions = [position for candidate in self.candidates for position in candidate]
        if CONTRAST in self.candidates:
            positions += [-CONTRAST_REACH, CONTRAST_REACH - 2]
        self.window = Window(-min([-2, *positions]), max([2, *positions]))
        nodes: list[list[int]] = []
        thresholds: list[float] = []
        if self._add_node(range(len(self.rules)), 0, nodes, thresholds) < 0:
            nodes, thresholds = [[0, 0, 0, -1, -1]], [0.0]  # one rule, with no condition
        self._nodes, self._thresholds = np.array(nodes, np.int64), np.array(thresholds, float)

    def _add_node(
        self, members: Sequence[int], depth: int, nodes: list[list[int]], thresholds: list[float]
    ) -> int:
        """Add the subtree of the rules that share their first `depth` conditions."""
        steps = {member: self.rules[member].conditions[depth : depth + 1] for member in members}
        if list(steps.values()) == [()]:
            return -1 - members[0]
        splits = {step[0].split if step else None for step in steps.values()}
        if len(splits) != 1 or (split := splits.pop()) is None:
            raise ValueError("the rules overlap or leave a gap")
        node, mask, first, second = len(nodes), -1, 0, 0
        if split.candidate != CONTRAST:
            # A single position is read twice, as a pair with itself.
            first, second = offset(split.candidate[0]), offset(split.candidate[-1])
            mask = sum(1 << words(2).index(word[0] + word[-1]) for word in split.values)
        nodes.append([first, second, mask])
        thresholds.append(split.threshold)
        for holds in (False, True):
            side = [member for member, step in steps.items() if step[0].holds == holds]
            nodes[node].append(self._add_node(side, depth + 1, nodes, thresholds))
        return node

    def match(self, bases: Bases, junctions: ArrayLike) -> NDArray[np.int64]:
        """The index of the rule that each site meets; -1 if its window holds N or does not fit."""
        at = as_junctions(junctions)
        leaves = np.full(len(at), -1, np.int64)
        _walk(as_bases(bases), at, *self.window, self._nodes, self._thresholds, _CONTRASTS, leaves)
        return leaves

    def match_windows(self, windows: Bases) -> NDArray[np.int64]:
        """`match` for a matrix whose rows are centred on their junctions."""
        width = windows.shape[1]
        return self.match(windows.ravel(), np.arange(len(windows)) * width + width // 2)


RuleSets = Mapping[Site, RuleSet]


def _parse_rule(text: str, named: Mapping[str, tuple[Condition, ...]]) -> tuple[Condition, ...]:
    """A rule may end with the name of an earlier one, such as `& (II)`."""
    conditions: list[Condition] = []
    for part in reversed(text.split(" & ") if text else []):
        inner = part.strip("()")
        conditions += named[inner] if inner in named else [parse_condition(inner)]
    return tuple(conditions)


def published_rules(extended: bool = True) -> RuleSets:
    """Tables 2 and 3 of Thanaraj and Robinson (2000), or just their four-layer trees.

    >>> [len(rule_set.rules) for rule_set in published_rules().values()]
    [15, 22]
    """
    table = files("splicewise.exons").joinpath("published_rules.tsv").read_text("utf-8")
    rules: dict[str, list[Rule]] = {site: [] for site in SITES}
    named: dict[str, dict[str, tuple[Condition, ...]]] = {site: {} for site in SITES}
    for row in csv.DictReader(table.splitlines(), delimiter="\t"):
        site, name, sign = row["site"], row["rule"], row["sign"]
        named[site][name] = conditions = _parse_rule(row["definition"], named[site])
        if sign != "split" if extended else "." not in name:
            share = int(row["real"]) / int(row["sites"])
            rules[site].append(Rule(name, conditions, sign != "negative", share))
    return {site: RuleSet(rules[site]) for site in SITES}


def save_rules(path: PathLike, rule_sets: RuleSets, about: Mapping[str, Any]) -> None:
    """Write learned trees as a model file, with each rule in the paper's notation."""
    rules = {
        site: [
            [rule.name, write_rule(rule.conditions), rule.positive, round(rule.score, 6)]
            for rule in rule_sets[site].rules
        ]
        for site in SITES
    }
    save_arrays(path, "rules", {"rules": rules, "about": dict(about)}, {})


def holds_rules(path: PathLike) -> bool:
    try:
        load_arrays(path, "rules")
    except DataError:
        return False
    return True


def load_rules(path: PathLike) -> RuleSets:
    header, _ = load_arrays(path, "rules")
    try:
        return {
            site: RuleSet(
                Rule(name, _parse_rule(text, {}), positive, score)
                for name, text, positive, score in header["rules"][site]
            )
            for site in SITES
        }
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"the model {path} is damaged ({error!r})") from error
