"""The paper's trees, learned again and set beside its own on held-out genes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.folds import assign_folds
from splicewise.exons.candidates import Candidate, label, paper_candidates
from splicewise.exons.notation import Condition, write_condition, write_rule
from splicewise.exons.rules import RuleSet, published_rules
from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Site
from splicewise_studies.boundaries.measures import (
    at_same_share,
    left_over,
    trade_off,
    verdict_shares,
)
from splicewise_studies.boundaries.proximal import ProximalSites
from splicewise_studies.boundaries.tree_growing import FIRST_LEVELS, TreeSettings, gini, grow_tree

Rows = Iterator[dict[str, Any]]
FOUR_LAYER, EXTENDED = "four-layer", "extended"
# The paper's illustration of its Gini: three-layer acceptor trees on these single positions
CONTROLS = {"+18..+20": [(18,), (19,), (20,)], "-5..-3": [(-5,), (-4,), (-3,)]}


class TreeStudy:
    """One kind of site, with one fold of its genes set aside for testing."""

    def __init__(
        self, site: Site, sites: ProximalSites, folds: int, settings: TreeSettings, seed: int
    ) -> None:
        self.site, self.settings, self.seed = site, settings, seed
        test = assign_folds(sites.real, folds, seed, sites.groups) == 0
        self.sites = {"learning": sites[~test], "test": sites[test]}
        self.sets = {name: (own.windows(), own.real) for name, own in self.sites.items()}
        self.trees = {
            ("learned", FOUR_LAYER): self._grow(*self.sets["learning"]),
            ("learned", EXTENDED): self._grow(*self.sets["learning"], layers=settings.layers),
            ("published", FOUR_LAYER): published_rules(extended=False)[site],
            ("published", EXTENDED): published_rules()[site],
        }

    def _grow(
        self,
        windows: Bases,
        real: NDArray[np.bool_],
        layers: int = FIRST_LEVELS + 1,
        candidates: Sequence[Candidate] = (),
    ) -> RuleSet:
        settings = replace(self.settings, layers=layers)
        return grow_tree(windows, real, candidates or paper_candidates(self.site), settings)

    def tables(self) -> dict[str, pd.DataFrame]:
        held_out = self._held_out_scores()
        curves = [trade_off(self.sets["test"][1], s).assign(model=m) for m, s in held_out.items()]
        tables = {
            "sets": self._sizes(),
            "rules": self._rules(),
            "nodes": self._nodes(),
            "totals": self._totals(),
            "splits": self._splits(),
            "halves": self._halves(),
            "shuffles": self._shuffles(),
            "controls": self._controls(),
            "held_out": self._held_out(held_out),
        }
        frames = {name: pd.DataFrame(rows) for name, rows in tables.items()}
        frames["curves"] = pd.concat(curves)
        for frame in frames.values():
            frame.insert(0, "site", self.site)
        return frames

    def _sizes(self) -> Rows:
        for name, own in self.sites.items():
            counts = {"real": own.real.sum(), "false": (~own.real).sum()}
            yield {"set": name, "genes": len(np.unique(own.groups)), **counts}

    def _counts(self, tree: RuleSet) -> pd.DataFrame:
        """The sites that meet each rule."""
        columns = {}
        for name, (windows, real) in self.sets.items():
            leaves = tree.match_windows(windows)
            columns[f"{name}_real"] = np.bincount(leaves[real], minlength=len(tree.rules))
            columns[f"{name}_sites"] = np.bincount(leaves, minlength=len(tree.rules))
        return pd.DataFrame(columns)

    def _rules(self) -> Rows:
        for (model, depth), tree in self.trees.items():
            for rule, counts in zip(tree.rules, self._counts(tree).to_dict("records"), strict=True):
                text = write_rule(rule.conditions)
                if depth == EXTENDED:  # as in the paper, the first layers go by their numeral
                    parts = (
                        write_rule(rule.conditions[FIRST_LEVELS:]),
                        f"({rule.name.split('.')[0]})",
                    )
                    text = " & ".join(filter(None, parts))
                sign = "positive" if rule.positive else "negative"
                names = {"model": model, "depth": depth, "rule": rule.name, "sign": sign}
                yield {**names, **counts, "definition": text}

    def _subtrees(self, tree: RuleSet) -> Mapping[tuple[Condition, ...], list[int]]:
        """The rules below each node, which is known by its path; parents come first."""
        below = defaultdict(list)
        for index, rule in enumerate(tree.rules):
            for depth in range(len(rule.conditions) + 1):
                below[rule.conditions[:depth]].append(index)
        return below

    def _nodes(self) -> Rows:
        """The four-layer trees, numbered as in the paper: node n has children 2n + 1 and 2n + 2."""
        for model in ("learned", "published"):
            tree = self.trees[model, FOUR_LAYER]
            numbers: dict[tuple[Condition, ...], int] = {(): 0}
            counts = self._counts(tree)
            for path, leaves in self._subtrees(tree).items():
                if path:
                    left = 2 * numbers[path[:-1]] + 1
                    numbers[path] = left + (left in numbers.values())
                is_leaf = tree.rules[leaves[0]].conditions == path
                yield {
                    "model": model,
                    "node": numbers[path],
                    "rule": tree.rules[leaves[0]].name if is_leaf else "",
                    "condition": write_condition(path[-1]) if path else "",
                    **counts.iloc[leaves].sum(),
                }

    def _totals(self) -> Rows:
        for ((model, depth), tree), name in product(self.trees.items(), self.sets):
            windows, real = self.sets[name]
            yield {
                **{"model": model, "depth": depth, "set": name},
                "negative_rules": (~tree.positive).sum(),
                "positive_rules": tree.positive.sum(),
                "gini": 100 * gini(tree, windows, real),
                **verdict_shares(real, tree.positive[tree.match_windows(windows)]),
            }

    def _splits(self) -> Rows:
        """Each split of the extended trees, with the Gini impurity it removes from the test set."""
        for model in ("learned", "published"):
            tree = self.trees[model, EXTENDED]
            real, sites = self._counts(tree)[["test_real", "test_sites"]].to_numpy().T
            impurity = {
                path: real[leaves].sum() * (1 - real[leaves].sum() / max(sites[leaves].sum(), 1))
                for path, leaves in self._subtrees(tree).items()
            }
            for path in impurity:
                if path and path[-1].holds:
                    parent, split = path[:-1], path[-1].split
                    after = impurity[path] + impurity[*parent, Condition(split, False)]
                    yield {
                        "model": model,
                        "layer": len(path),
                        "candidate": label(split.candidate),
                        "removed": 100 * (impurity[parent] - after) / impurity[()],
                    }

    def _halves(self) -> Rows:
        """Grow a tree on half of the learning genes, and apply it to the other half and to all."""
        windows, real = self.sets["learning"]
        halves = assign_folds(real, 2, self.seed, self.sites["learning"].groups)
        for half in (0, 1):
            own = halves == half
            tree = self._grow(windows[own], real[own])
            targets = {"own_half": own, "other_half": ~own, "whole_set": slice(None)}
            ginis = {name: 100 * gini(tree, windows[r], real[r]) for name, r in targets.items()}
            used = " ".join(sorted(map(label, tree.candidates)))
            yield {"half": half + 1, **ginis, "candidates": used}

    def _shuffles(self) -> Rows:
        """Label sites of one class at random, and grow a tree on each third of them."""
        rng = np.random.default_rng(self.seed)
        all_windows, real = self.sets["learning"]
        for kind, windows in (("false", all_windows[~real]), ("real", all_windows[real])):
            labels = rng.permutation(len(windows)) < real.mean() * len(windows)
            thirds = assign_folds(labels, 3, rng)
            parts = [(windows[thirds == third], labels[thirds == third]) for third in range(3)]
            for third, part in enumerate(parts):
                tree = self._grow(*part)
                own, *others = (100 * gini(tree, *parts[(third + i) % 3]) for i in range(3))
                sizes = {"kind": kind, "third": third + 1, "sites": len(part[1])}
                yield {**sizes, "own_third": own, "other_thirds": np.mean(others)}

    def _controls(self) -> Rows:
        windows, real = self.sets["learning"]
        for positions, candidates in CONTROLS.items() if self.site == "acceptor" else ():
            tree = self._grow(windows, real, 3, candidates)
            counts = self._counts(tree)
            for share in sorted(100 * counts["learning_real"] / counts["learning_sites"]):
                yield {
                    "positions": positions,
                    "gini": 100 * gini(tree, windows, real),
                    "share": share,
                }

    def _held_out_scores(self) -> dict[str, NDArray]:
        trees = {model: self.trees[model, EXTENDED] for model in ("published", "learned")}
        return {
            m: tree.scores[tree.match_windows(self.sets["test"][0])] for m, tree in trees.items()
        }

    def _held_out(self, scores: Mapping[str, NDArray]) -> Rows:
        (windows, real), published = self.sets["test"], self.trees["published", EXTENDED]
        kept = published.positive[published.match_windows(windows)]
        yield {"model": "published", **left_over(real, kept)}
        yield {"model": "learned", **at_same_share(real, scores["learned"], kept)}
