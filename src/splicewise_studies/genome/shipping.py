"""Puts a rebuilt model into the package, if it is the better one."""

import shutil

import pandas as pd

from splicewise.formats.files import PathLike, atomic_path
from splicewise.sites.models.registry import load_model
from splicewise.training.accuracy import model_accuracy
from splicewise.training.examples import Examples


def ship_if_better(rebuilt: PathLike, shipped: PathLike, validation: Examples) -> pd.DataFrame:
    """Copy `rebuilt` over `shipped` if its average precision is higher for both kinds of site."""
    old, new = (model_accuracy(load_model(file), validation) for file in (shipped, rebuilt))
    rows = [(site, old[site].average_precision, new[site].average_precision) for site in old]
    better = all(after > before for _, before, after in rows)
    if better:
        with atomic_path(shipped) as partial:
            shutil.copyfile(rebuilt, partial)
    return pd.DataFrame(rows, columns=["site", "shipped", "rebuilt"]).assign(replaced=better)
