"""This run's value for each item of resources/published/boundaries.tsv."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from splicewise.exons.candidates import paper_candidates
from splicewise.genome.motifs import SITES
from splicewise_studies.boundaries.exons import effect_of_check
from splicewise_studies.boundaries.report.exons import spans, verdicts
from splicewise_studies.boundaries.report.rules import positions_of
from splicewise_studies.common.results import Tables

Items = Iterator[tuple[str, Any]]
INFORMATIVE_BITS = 0.1


def reproduced_numbers(tables: Tables) -> dict[str, Any]:
    parts = _data, _profiles, _trees, _rules, _signals, _exons
    return {item: value for part in parts for item, value in part(tables)}


def _records(table: pd.DataFrame, query: str = "") -> list[dict[Any, Any]]:
    return (table.query(query) if query else table).to_dict("records")


def _data(tables: Tables) -> Items:
    for row in _records(tables["sets"]):
        name, total = f"{row['site']}s: {row['set']} set", row["real"] + row["false"]
        yield from ((f"{name}, {kind}", row[kind]) for kind in ("real", "false"))
        yield f"{name}, all", total
        yield f"{row['site']}s: real sites in the {row['set']} set (%)", 100 * row["real"] / total
    for site, false in tables["sets"].groupby("site")["false"].sum().items():
        yield f"{site}s: proximal false sites", false


def _profiles(tables: Tables) -> Items:
    for site, own in tables["frequencies"].query("kind == 'real'").groupby("site"):
        informative = set(own.loc[own["bits"] >= INFORMATIVE_BITS, "position"])
        for name, step in (("first", -1), ("last", 1)):
            edge = -step  # the nearest position on the other side, if this side has none
            while further := informative & {step * max(step * edge, 0) + step * n for n in (1, 2)}:
                edge = max(further, key=abs)
            yield f"{site}s: {name} informative position", edge
    for row in _records(tables["contrasts"]):
        yield f"Table 1: contrast {row['range']}, {row['kind']}", row["contrast"]
        if row["range"].startswith("-20"):
            yield f"acceptors: contrast below 3, {row['kind']} (%)", row["below_3"]


def _trees(tables: Tables) -> Items:
    """The paper gives these for acceptors."""
    for positions, leaves in tables["controls"].groupby("positions"):
        yield f"tree on {positions}: Gini (%)", leaves["gini"].iloc[0]
        for number, share in enumerate(leaves["share"], 1):
            yield f"tree on {positions}: real sites in leaf {number} (%)", share
    ours = "site == 'acceptor' and model == 'learned'"
    short = f"{ours} and depth == 'four-layer'"
    leaves = tables["rules"].query(short)
    shares = 100 * leaves["learning_real"] / leaves["learning_sites"]
    yield (
        "Figure 2: Gini (%)",
        _records(tables["totals"], f"{short} and set == 'learning'")[0]["gini"],
    )
    yield "Figure 2: leaves", len(leaves)
    yield "Figure 2: real sites in the poorest leaf (%)", shares.min()
    yield "Figure 2: real sites in the richest leaf (%)", shares.max()
    used = tables["splits"].query(f"{ours} and layer <= 3")["candidate"]
    yield "Figure 2: candidates used", used.nunique()
    halves = tables["halves"]
    changes = halves[["other_half", "whole_set"]].sub(halves["own_half"], axis=0)
    yield "half-split check: largest change in Gini (points)", changes.abs().to_numpy().max()
    shuffled = tables["shuffles"].query("site == 'acceptor'")
    yield "shuffled labels: mean Gini (%)", shuffled["own_third"].mean()
    fall = (shuffled["own_third"] - shuffled["other_thirds"]).mean()
    yield "shuffled labels: mean fall in Gini on other subsets (points)", fall


def _rules(tables: Tables) -> Items:
    for row in _records(tables["rules"], "model == 'published'"):
        name = f"Table {2 + SITES.index(row['site'])}: rule {row['rule']}"
        for key in ("learning_real", "learning_sites", "test_real", "test_sites"):
            yield f"{name}, {key.replace('_', ' ')}", row[key]
    for row in _records(tables["totals"], "depth == 'extended'"):
        name = f"{row['site']}s, {row['model']} rules"
        for sign in ("negative", "positive"):
            yield f"{name}: {sign} rules", row[f"{sign}_rules"]
        for key in ("false_removed", "error_rate", "real_kept", "precision"):
            yield f"{name}: {row['set']} set, {key.replace('_', ' ')} (%)", row[key]


def _signals(tables: Tables) -> Items:
    for site, richest in zip(SITES, ("VIII.2", "VIII"), strict=True):
        published = f"site == '{site}' and model == 'published'"
        rules = tables["rules"].query(f"{published} and depth == 'extended'").set_index("rule")
        real, false = rules["learning_real"], rules["learning_sites"] - rules["learning_real"]
        poorest = rules.index.str.fullmatch(r"II?(\..*)?")
        yield f"{site}s: real sites in rule {richest} (%)", 100 * real[richest] / real.sum()
        yield (
            f"{site}s: false sites in rules I and II (%)",
            100 * false[poorest].sum() / false.sum(),
        )
        used = map(positions_of, tables["splits"].query(published)["candidate"].unique())
        for name, candidates in (("considered", paper_candidates(site)), ("in the rules", used)):
            gaps = [pair[1] - pair[0] for pair in candidates if len(pair) == 2]
            yield f"{site}s: adjacent pairs {name}", sum(gap <= 2 for gap in gaps)
            yield f"{site}s: pairs across the junction {name}", sum(gap > 2 for gap in gaps)


def _effects(name: str, effects: pd.DataFrame) -> Items:
    for row in _records(effects, "model == 'published'"):
        units = f"{name}: {row['unit']}s"
        for key in ("false", "false_removed", "true", "true_lost"):
            yield f"{units}, {key.replace('_', ' ')}", row[key]
        yield f"{units}, true kept", row["true"] - row["true_lost"]
        yield f"{units}, false removed (%)", 100 * row["false_removed"] / max(row["false"], 1)


def _exons(tables: Tables) -> Items:
    yield from _effects("held-out genes", tables["exon_check"])
    if len(exons := tables["hserpg"]):
        yield from _effects("HSERPG", effect_of_check(exons.assign(gene=0), ["published"]))
        items = "Table 4: HSERPG " + spans(exons)
        yield from zip(items + ", P", exons["probability"], strict=True)
        yield from zip(items + ", verdict", verdicts(exons["published_exon"]), strict=True)
        for site, base in (("acceptor", exons["start"] + 1), ("donor", exons["end"])):
            names = f"Table 4: HSERPG {site} " + base.astype(str) + ", verdict"
            yield from zip(names, verdicts(exons[f"published_{site}"]), strict=True)
