"""A paper's numbers beside the reproduced ones: the `comparison.tsv` of each study."""

import math
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path

import pandas as pd

COLUMNS = ["item", "published", "reproduced", "note"]


def read_comparison(path: str | Path) -> pd.DataFrame:
    """Read published numbers or a comparison as text, so that 4.00 stays as it was printed."""
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def compare(
    published: pd.DataFrame,
    reproduced: Mapping[str, float | str],
    notes: Mapping[str, str] | None = None,
    missing: str = "Not computed with this configuration.",
) -> pd.DataFrame:
    """Put each reproduced value beside the published one, a row for each published number.

    `published` has the columns `item`, `published` and, optionally, `note`, to which `notes` are
    added. Reproduced values are in the paper's units; integers and text are kept, and other
    numbers get one more decimal than the paper prints. An item without a value reads NA, and is
    explained by `missing` unless it has a note.

    >>> paper = pd.DataFrame({"item": ["sites", "AUC"], "published": ["770", "0.94"]})
    >>> compare(paper, {"sites": 770, "AUC": 0.96912})["reproduced"].tolist()
    ['770', '0.969']
    """
    rows = []
    for row in published.to_dict("records"):
        item, printed = row["item"], row["published"]
        value = _format(reproduced.get(item, math.nan), printed)
        note = " ".join(filter(None, [row.get("note"), (notes or {}).get(item)]))
        rows.append((item, printed, value, note or (missing if value == "NA" else "")))
    return pd.DataFrame(rows, columns=COLUMNS)


def _format(value: float | str, printed: str) -> str:
    if isinstance(value, str | Integral):
        return str(value)
    if math.isnan(value):
        return "NA"
    return f"{value:.{len(printed.partition('.')[2]) + 1}f}"
