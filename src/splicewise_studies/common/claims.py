"""Judging a paper's claims, and the words for what a test found."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import fisher_exact

from splicewise_studies.report.section import Measure, Section

LEVEL = 0.05
DEMO = "This is the demo's data."


class Share(NamedTuple):
    """A share for which higher is better, here and in the paper, each with its number of cases."""

    name: str
    found: float
    cases: int
    published: float
    published_cases: int

    @property
    def p_value(self) -> float:
        cases = np.array([self.cases, self.published_cases])
        hits = np.rint(np.nan_to_num([self.found, self.published]) * cases).astype(int)
        return fisher_p(hits, cases)


def fisher_p(hits: ArrayLike, cases: ArrayLike) -> float:
    """Fisher's exact test of two shares, two-sided."""
    return float(fisher_exact([hits, np.subtract(cases, hits)]).pvalue)


def claim_shares(section: Section, text: str, shares: Sequence[Share], demo: bool) -> None:
    """Add a claim that holds unless a share is lower than the paper's by more than chance."""
    measures = [Measure(share.name, share.found, share.published, ".1%") for share in shares]
    if demo or not all(share.cases for share in shares):
        section.claim(text, measures, None, DEMO if demo else "There are no cases to judge by.")
        return
    lower = sorted((share.p_value, share.name) for share in shares if share.found < share.published)
    if worse := [f"{name.lower()} ({show_p(p)})" for p, name in lower if p < LEVEL]:
        test = f"Lower than the paper's: {listed(worse)}."
    elif lower:
        test = f"No figure is lower than the paper's by more than chance ({show_p(lower[0][0])})."
    else:
        test = "No figure is lower than the paper's."
    section.claim(text, measures, not worse, test)


def show_p(value: float) -> str:
    """
    >>> show_p(0.0312), show_p(1e-9), show_p(0.0496)
    ('P = 0.031', 'P < 0.001', 'P = 0.0496')
    """
    if value < 0.001:
        return "P < 0.001"
    return f"P = {value:.3g}" if f"{value:.2g}" == str(LEVEL) else f"P = {value:.2g}"


def listed(names: Iterable[str]) -> str:
    """
    >>> listed(["MEM"]), listed(["MEM", "MDD", "MM1"])
    ('MEM', 'MEM, MDD and MM1')
    """
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last
