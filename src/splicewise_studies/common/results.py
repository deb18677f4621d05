"""The tables that a study's experiments hand to its report."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from splicewise.formats.files import open_output

Tables = dict[str, pd.DataFrame]


def write_tables(paths: Mapping[str, str], tables: Tables) -> None:
    """Write each table to the path of its name."""
    for name, table in tables.items():
        with open_output(paths[name]) as handle:
            table.to_csv(handle, sep="\t", index=False, na_rep="NA", float_format="%.6g")


def read_tables(paths: Iterable[str]) -> Tables:
    """Tables by the stem of their file."""
    # Classes of sites are named true and false, which pandas would take for Booleans.
    text = {"kind": str, "other": str}
    return {Path(path).stem: pd.read_csv(path, sep="\t", dtype=text) for path in paths}


def means(table: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """Average over the draws, keeping the order of the rows."""
    return table.groupby(list(keys), sort=False).mean(numeric_only=True)
