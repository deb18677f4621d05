"""The study's genes and sites."""

from collections.abc import Mapping

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import Site
from splicewise.training.examples import Examples, from_windows
from splicewise.training.overlap import link_groups
from splicewise.training.train import MAX_BASES, annotated_examples
from splicewise_studies.boundaries.proximal import ProximalSites, proximal_sites
from splicewise_studies.common.hs3d import FLANK, read_hs3d
from splicewise_studies.common.human import genie_examples

FEWEST_SITES = 100


def read_genes(sequences: PathLike, annotation: PathLike | None, seed: int) -> Examples:
    """GENIE's archive, or a FASTA file's annotated genes (a sample of a large genome's).

    Copies of a gene share a group.
    """
    if not annotation:
        return link_groups(genie_examples(sequences))
    genes = annotated_examples(sequences, annotation, max_bases=MAX_BASES, seed=seed)
    return link_groups(genes.examples)


def read_sites(site: Site, files: Mapping[str, PathLike | None], genes: Examples) -> ProximalSites:
    """The sites of the HS3D archive that `files` has for `site`, or else those of the genes."""
    examples = genes
    if path := files.get(site):
        hs3d = read_hs3d(str(path))
        loci = np.unique(hs3d.loci, return_inverse=True)[1]
        examples = link_groups(from_windows(hs3d.windows, FLANK, site, True, loci, "HS3D"))
    sites = proximal_sites(examples, site)
    if sites.real.sum() < FEWEST_SITES:
        raise DataError(
            f"{path or 'the annotation'} gives {sites.real.sum()} usable {site}s, and the study "
            f"takes at least {FEWEST_SITES}; give more genes, and the assembly that they lie on"
        )
    return sites
