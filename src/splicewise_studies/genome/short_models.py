"""The short-window models of the study, and the calibration of MaxEntScan's."""

import numpy as np

from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.sites.models.tables.maxentscan import maxentscan_scorers, save_calibration
from splicewise.training.calibration import calibrate
from splicewise.training.examples import Examples
from splicewise.training.overlap import without_test_sites
from splicewise_studies.common.human import Files, hs3d_examples


def without_hs3d(examples: Examples, files: Files) -> Examples:
    """Short models need few sites, so they can leave HS3D's to the donor study as a test."""
    hs3d = hs3d_examples(files)
    real = np.any([hs3d.count(hs3d.true[site]) for site in SITES], axis=0)
    others = examples.subset(examples.sources != "HS3D")
    return without_test_sites(others, [hs3d.subset(real).bases])


def calibrate_maxentscan(examples: Examples, archive: PathLike, path: PathLike) -> None:
    """Save probabilities and cut-offs for MaxEntScan's scores, from the whole genes."""
    genes = examples.subset(examples.complete)
    scorers = maxentscan_scorers(archive)
    calibration = {
        site: calibrate(
            *(scorer.score_at(genes.bases, at[site]) for at in (genes.true, genes.false))
        )
        for site, scorer in scorers.items()
    }
    save_calibration(path, calibration, "whole human genes")
