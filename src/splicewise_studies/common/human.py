"""The public sets of human sites. Files are given by their names in `sources.yaml`."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from splicewise.formats.fasta import read_batches
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.training.examples import Examples, from_gene, from_windows
from splicewise_studies.common.genie import read_genie
from splicewise_studies.common.hs3d import FLANK, read_hs3d

Files = Mapping[str, PathLike]

_KINDS = {
    f"{label}_{site}s": (site, label == "true") for site, label in product(SITES, ("true", "false"))
}


def public_examples(files: Files) -> list[Examples]:
    """GENIE, the 602-nt windows and HS3D. They overlap one another and any human chromosome."""
    return [genie_examples(files["genie"]), _long_windows(files), hs3d_examples(files)]


def hs3d_examples(files: Files) -> Examples:
    """HS3D's 140-nt windows, grouped by locus."""
    sets = {kind: read_hs3d(files[f"hs3d_{kind}"]) for kind in _KINDS}
    loci = np.unique(np.concatenate([each.loci for each in sets.values()]))
    parts = [
        from_windows(each.windows, FLANK, *_KINDS[kind], np.searchsorted(loci, each.loci), "HS3D")
        for kind, each in sets.items()
    ]
    return Examples.join(parts, share_groups=True)


def genie_examples(path: PathLike) -> Examples:
    records = []
    for gene in read_genie(str(path)):
        # Introns of untranslated regions are not annotated, so only the coding span is labelled.
        span = gene.exons[0, 0], gene.exons[-1, 1]
        sites = dict(zip(SITES, (gene.donors, gene.acceptors), strict=True))
        records.append(from_gene(gene.bases, span, sites, 0, "GENIE"))
    return Examples.join(records)


def _long_windows(files: Files) -> Examples:
    parts = []
    for kind, (site, real) in _KINDS.items():
        # Every record is called "seq", so they are taken by position.
        bases = np.concatenate([batch.bases for batch in read_batches(files[f"windows_{kind}"])])
        windows = bases.reshape(-1, 603)[:, 1:]
        junction = 300 if site == "donor" else 302
        parts.append(from_windows(windows, junction, site, real, np.arange(len(windows)), "602 nt"))
    return Examples.join(parts)
