"""The paper's headline claims, judged by its own rules on this run's genes."""

import pandas as pd

from splicewise.genome.motifs import SITES
from splicewise_studies.common.claims import Share, claim_shares
from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Measure, Section


def add_claims(section: Section, tables: Tables, paper: pd.DataFrame, demo: bool) -> None:
    printed = pd.to_numeric(paper.set_index("item")["published"], errors="coerce")
    tested = tables["totals"].query("depth == 'extended' and set == 'test'")
    totals = tested.set_index(["site", "model"]).to_dict("index")
    sizes = tables["sets"].query("set == 'test'").set_index("site")
    shares = [
        Share(
            f"{kind.capitalize()} {site}s {fate}",
            totals[site, "published"][f"{kind}_{fate}"] / 100,
            sizes[kind][site],
            printed[f"{site}s, published rules: test set, {kind} {fate} (%)"] / 100,
            int(printed[f"{site}s: test set, {kind}"]),
        )
        for site in SITES
        for kind, fate in (("real", "kept"), ("false", "removed"))
    ]
    text = "A few rules tell real splice sites from false ones nearby, at these rates."
    claim_shares(section, text, shares, demo)

    exons = tables["exon_check"].query("unit == 'exon' and model == 'published'").iloc[0]
    counts = {
        ("false", "removed"): exons["false_removed"],
        ("true", "kept"): exons["true"] - exons["true_lost"],
    }
    shares = [
        Share(
            f"{kind.capitalize()} exons {fate}",
            count / max(exons[kind], 1),
            exons[kind],
            printed[f"held-out genes: exons, {kind} {fate}"] / cases,
            cases,
        )
        for (kind, fate), count in counts.items()
        for cases in [int(printed[f"held-out genes: exons, {kind}"])]
    ]
    text = "They remove two thirds of an exon finder's false exons, and few true ones."
    claim_shares(section, text, shares, demo)

    learned = tables["held_out"].query("model == 'learned'").set_index("site")["false_left_share"]
    for site in SITES:
        name = f"False {site}s removed by trees learned here"
        section.measure(Measure(name, 1 - learned[site] / 100, style=".1%"))
