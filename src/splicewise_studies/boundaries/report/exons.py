"""The exon finder, and the boundary check on its output."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section


def verdicts(kept: pd.Series) -> list[str]:
    return np.where(kept, "real", "false").tolist()


def spans(exons: pd.DataFrame) -> pd.Series:
    """First and last base, as the paper gives them."""
    return (exons["start"] + 1).astype(str) + "-" + exons["end"].astype(str)


def _hserpg(exons: pd.DataFrame) -> pd.DataFrame:
    columns = {"exon": spans(exons), "our_P": exons["probability"]}
    columns["annotation"] = verdicts(exons["exon"])
    for unit, name in (("acceptor", "acceptor"), ("donor", "donor"), ("exon", "verdict")):
        columns[name] = verdicts(exons[f"published_{unit}"])
    return pd.DataFrame(columns)


def _add_table_4(section: Section, tables: Tables, paper: pd.DataFrame) -> None:
    printed, table = paper.set_index("item")["published"], _hserpg(tables["hserpg"])
    items = "Table 4: HSERPG " + table["exon"]
    table.insert(1, "MZEF_P", (items + ", P").map(printed))
    table["paper's verdict"] = (items + ", verdict").map(printed)
    differing = table.loc[table["verdict"] != table["paper's verdict"], "exon"]
    section.table(
        "table4",
        table,
        "MZEF's 14 exons for HSERPG (erythropoietin), judged by the published rules. Our P comes "
        "from a finder that never saw the gene, and is 0 where a site is too weak for it to weigh "
        f"the exon. The rules as printed differ from the paper's verdict on {len(differing)} exons"
        f"{': ' * bool(len(differing))}{', '.join(differing)}. "
        "The table's other gene, HSU52852, is not available.",
        "Table 4",
        decimals=2,
    )
    section.table(
        "hserpg_found",
        _hserpg(tables["hserpg_found"].sort_values("probability", ascending=False)),
        "What that finder predicts for HSERPG, judged by the published rules.",
        decimals=2,
    )


def add_exons(
    section: Section, tables: Tables, settings: Mapping[str, Any], paper: pd.DataFrame | None
) -> None:
    section.heading("The check on an exon finder's output")
    finder = settings["finder"]
    section.text(
        "A candidate is an AG, an open reading frame of 18 to 999 nt and a GT. Quadratic "
        "discriminant analysis of nine features gives its probability, with a prior of "
        f"{finder['prior']:g}; those above 0.5 are reported unless more than {finder['overlap']} "
        "better ones overlap them. Each gene's sense strand is predicted by a finder and trees "
        f"from the other {settings['folds'] - 1} of {settings['folds']} folds. This "
        "finder drops the weakest sites before it weighs an exon, which leaves the "
        "check fewer false boundaries to catch."
    )
    if len(tables["hserpg"]) and paper is not None:
        _add_table_4(section, tables, paper)
    effect = tables["exon_check"]
    effect = effect.assign(
        **{
            "removed (%)": 100 * effect["false_removed"] / effect["false"],
            "lost (%)": 100 * effect["true_lost"] / effect["true"],
        }
    )
    row = effect.set_index(["unit", "model"]).to_dict("index")["exon", "published"]
    section.finding(
        f"**On an exon finder's output**, the published rules remove {row['false_removed']:,} of "
        f"{row['false']:,} false exons ({row['removed (%)']:.0f}%) at the cost of "
        f"{row['true_lost']:,} of {row['true']:,} true ones ({row['lost (%)']:.0f}%)."
        + (" The paper has 61 of 93 (66%) for 3 of 33 (9%)." if paper is not None else "")
    )
    section.table(
        "exon_check",
        effect,
        "False predictions removed and true ones lost, over all held-out genes.",
        decimals=1,
    )
    section.table(
        "exon_accuracy",
        tables["exon_accuracy"],
        "Exact internal exons (%), with no overlap allowed, before and after the check.",
        decimals=1,
    )
