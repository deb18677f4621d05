"""The data behind the shipped human models. Files are given by their names in `sources.yaml`."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from splicewise.formats.fasta import read_batches
from splicewise.formats.files import PathLike
from splicewise.formats.genie import read_genie
from splicewise.formats.genome import Genome
from splicewise.formats.hs3d import FLANK, read_hs3d
from splicewise.sites.calibration import calibrate
from splicewise.sites.examples import Examples, from_gene, from_genome, from_windows
from splicewise.sites.genes import on_genome, read_site_table
from splicewise.sites.kinds import SITES
from splicewise.sites.maxentscan import maxentscan_scorers, save_calibration
from splicewise.sites.models import SiteModel
from splicewise.sites.overlap import link_groups, without_duplicates, without_test_sites
from splicewise.sites.training import train_model

Files = Mapping[str, PathLike]

_KINDS = {
    f"{label}_{site}s": (site, label == "true") for site, label in product(SITES, ("true", "false"))
}
HS3D_SOURCES = [f"hs3d_{kind}" for kind in _KINDS]
SOURCES = ["chrX", "chr20", "genie", *HS3D_SOURCES, *(f"windows_{kind}" for kind in _KINDS)]


def human_examples(files: Files, site_table: PathLike) -> Examples:
    """chrX's genes, GENIE, the 602-nt windows and HS3D, each site once and none from chr20."""
    parts = [
        table_examples(files["chrX"], site_table, "chrX"),
        _genie(files["genie"]),
        _long_windows(files),
        hs3d_examples(files),
    ]
    merged = without_duplicates(link_groups(Examples.join(parts)))
    chr20 = Genome(files["chr20"])
    return without_test_sites(merged, map(chr20.fetch, chr20.lengths))


def train_shipped(examples: Examples, method: str, files: Files, seed: int) -> SiteModel:
    """The short models never see HS3D's sites, so that HS3D can test them."""
    if method != "context":
        hs3d = hs3d_examples(files)
        real = sum(hs3d.count(hs3d.true[site]) for site in SITES)
        examples = examples.subset(examples.sources != "HS3D")
        examples = without_test_sites(examples, [hs3d.subset(np.asarray(real > 0)).bases])
    return train_model(examples, method, seed)


def calibrate_maxentscan(examples: Examples, archive: PathLike, path: PathLike) -> None:
    """Write the file that gives MaxEntScan's scores a probability and a cut-off."""
    genes = examples.subset(examples.complete)
    calibration = {
        site: calibrate(
            *(scorer.score_at(genes.bases, at[site]) for at in (genes.true, genes.false))
        )
        for site, scorer in maxentscan_scorers(archive).items()
    }
    save_calibration(path, calibration, "genes of " + " and ".join(np.unique(genes.sources)))


def table_examples(fasta: PathLike, site_table: PathLike, source: str) -> Examples:
    """The genes of a site table that lie on the contigs of a FASTA file."""
    genome = Genome(fasta)
    genes = on_genome(read_site_table(site_table), genome, str(site_table))
    return from_genome(genome, genes, source)


def hs3d_examples(files: Files) -> Examples:
    """HS3D's 140-nt windows, grouped by locus."""
    sets = {kind: read_hs3d(files[f"hs3d_{kind}"]) for kind in _KINDS}
    loci = np.unique(np.concatenate([each.loci for each in sets.values()]))
    parts = [
        from_windows(each.windows, FLANK, *_KINDS[kind], np.searchsorted(loci, each.loci), "HS3D")
        for kind, each in sets.items()
    ]
    return Examples.join(parts, share_groups=True)


def _genie(path: PathLike) -> Examples:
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
