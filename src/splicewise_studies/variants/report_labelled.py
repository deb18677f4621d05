"""The report's account of the clinical variants and MFASS."""

from collections.abc import Mapping

import pandas as pd

from splicewise.variants.score import LIKELY, UNCERTAIN
from splicewise_studies.report.section import Measure, Section
from splicewise_studies.variants.evaluation import BY_GENE


def with_intervals(table: pd.DataFrame, style: str, *keys: str) -> pd.DataFrame:
    """Each key's three columns as one, such as `0.97 (0.95 to 0.98)`."""
    pattern = f"{{:{style}}} ({{:{style}}} to {{:{style}}})".format
    for key in keys:
        parts = [key, f"{key}_low", f"{key}_high"]
        joined = [pattern(*row) for row in table[parts].to_numpy()]
        table = table.drop(columns=parts[1:]).assign(**{key: joined})
    return table


def add_labelled(section: Section, tables: Mapping[str, pd.DataFrame]) -> None:
    precision = tables["precision"]
    rows = precision.set_index(["set", "predictor"])
    ours, peer = rows.loc["clinical", BY_GENE], rows.loc["clinical", "SpliceAI"]
    clear = peer["lead_low"] > 0 or peer["lead_high"] < 0
    section.claim(
        "The score ranks clinical variants better than SpliceAI does.",
        [
            Measure("Average precision, score", ours["precision"]),
            Measure("Average precision, SpliceAI", peer["precision"]),
        ],
        held=bool(peer["lead"] > 0) if clear else None,
        test=f"The lead's 95% interval is {peer['lead_low']:+.3f} to {peer['lead_high']:+.3f}.",
    )
    section.measure(Measure("Average precision, MFASS", rows["precision"]["mfass", BY_GENE]))
    section.heading("Clinical variants and MFASS")
    section.text(
        "These are the variants of Strauch et al. (2022), which were tested on RNA, and of the "
        "MFASS minigene screen (Cheung et al. 2019), where they lie in the stretches of GRCh38 "
        "that the project uses. The score's six weights were fitted to both sets, so the figures "
        "that count come from five folds by gene. Other tools' scores are the published ones. "
        "Intervals are 95%, from resampling genes."
    )
    names = {"precision": "average precision", "lead": "lead of the score"}
    section.table(
        "labelled_precision",
        with_intervals(precision, ".3f", "precision", "lead").rename(columns=names),
        "How well each predictor ranks the variants that alter splicing.",
    )
    section.table(
        "verdicts",
        with_intervals(tables["verdicts"], ".3g", "ratio").rename(
            columns={"ratio": "likelihood ratio"}
        ),
        f"The verdicts on the clinical variants. A score from {LIKELY} is likely, and one below "
        f"{UNCERTAIN} unlikely.",
    )
    section.table(
        "consequences",
        with_intervals(tables["consequences"], ".2f", "right"),
        "How often the predicted consequence is the observed one.",
    )
    section.table("score_weights", tables["weights"], "The weights, beside a fit to this run.")
