"""The labelled sites that the study runs on, from any of its sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, Bases, N, T, encode
from splicewise.formats.fasta import read_batches
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import SITES, Site, Window, cut_windows
from splicewise.training.examples import Examples, from_gene
from splicewise.training.fitting.motif import CANONICAL, split_motif
from splicewise_studies.common import hs3d
from splicewise_studies.common.genie import read_genie

KEPT = Window(20, 20)


@dataclass(frozen=True)
class SiteSet:
    """True and false GT donors or AG acceptors, each with the `KEPT` bases around it."""

    site: Site
    windows: Bases
    labels: NDArray[np.bool_]
    genes: NDArray[np.int64]

    def cut(self, window: Window) -> Bases:
        return self.windows[:, KEPT.before - window.before : KEPT.before + window.after]

    def flanks(self, window: Window) -> Bases:
        """The window without its GT or AG."""
        return split_motif(self.cut(window), self.site, window).flanks

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> Self:
        return type(self)(self.site, self.windows[rows], self.labels[rows], self.genes[rows])

    def canonical(self) -> Self:
        motifs = split_motif(self.windows, self.site, KEPT).motifs
        return self.take((motifs == encode(CANONICAL[self.site])).all(axis=1))

    def split_genes(self, share: float, seed: int) -> tuple[Self, Self]:
        """The sites of most genes, and those of the `share` of genes that is held out."""
        genes = np.random.default_rng(seed).permutation(np.unique(self.genes))
        held = np.isin(self.genes, genes[: round(share * len(genes))])
        return self.take(~held), self.take(held)

    def occur_in(self, other: "SiteSet") -> NDArray[np.bool_]:
        """Which sites have all their kept bases in common with a site of `other`."""
        ours, theirs = (
            np.ascontiguousarray(sites.windows).view(f"V{KEPT.length}").ravel()
            for sites in (self, other)
        )
        return np.isin(ours, theirs)


def save_site_sets(path: PathLike, sets: dict[str, SiteSet]) -> None:
    arrays = {
        f"{name}.{field}": getattr(sites, field)
        for name, sites in sets.items()
        for field in ("windows", "labels", "genes")
    }
    save_arrays(path, "site sets", {"sites": {name: s.site for name, s in sets.items()}}, arrays)


def load_site_sets(path: PathLike) -> dict[str, SiteSet]:
    header, arrays = load_arrays(path, "site sets")
    return {
        name: SiteSet(site, *(arrays[f"{name}.{key}"] for key in ("windows", "labels", "genes")))
        for name, site in header["sites"].items()
    }


def _labelled(site: Site, windows: Sequence[Bases], genes: Sequence[NDArray]) -> SiteSet:
    """Join true sites, which come first, with false ones."""
    labels = np.repeat([True, False], [len(part) for part in windows])
    numbers = np.unique(np.concatenate(genes), return_inverse=True)[1]
    return SiteSet(site, np.vstack(windows), labels, numbers)


def from_hs3d(site: Site, true: PathLike, false: PathLike) -> SiteSet:
    """All records of two HS3D archives; one that is cut short is kept as a window of N."""
    windows, loci = [], []
    for part in map(hs3d.read_hs3d, (true, false)):
        kept = part.windows[:, hs3d.FLANK - KEPT.before : hs3d.FLANK + KEPT.after]
        lost = part.records - len(kept)
        windows.append(np.pad(kept, ((0, lost), (0, 0)), constant_values=N))
        loci.append(np.pad(part.loci, (0, lost), mode="edge"))
    return _labelled(site, windows, loci)


def from_examples(site: Site, examples: Examples, most_false: int | None, seed: int) -> SiteSet:
    """The canonical true sites of whole genes, and at most `most_false` of their other GT or AG."""
    bases, false = examples.bases, examples.false[site]
    if site == "donor":
        false = false[bases[false + 1] == T]
    chosen = np.random.default_rng(seed).permutation(false)[:most_false]
    junctions = examples.true[site], np.sort(chosen)
    windows = [cut_windows(bases, part, KEPT) for part in junctions]
    genes = [examples.groups[examples.record_of(part)] for part in junctions]
    return _labelled(site, windows, genes).canonical()


def genie_examples(path: PathLike) -> Examples:
    """GENIE's genes, labelled from the first coding base to the last."""
    return Examples.join(
        [
            from_gene(
                gene.bases,
                (gene.exons.min(), gene.exons.max()),
                dict(zip(SITES, (gene.donors, gene.acceptors), strict=True)),
                0,
                "GENIE",
            )
            for gene in read_genie(path)
        ]
    )


def from_fasta(site: Site, true: PathLike, false: PathLike, junction: int) -> SiteSet:
    """A site for each record, cut after `junction` bases. Records of one name share a gene."""
    windows, names = zip(
        *(_read_sites(site, path, junction) for path in (true, false)), strict=True
    )
    return _labelled(site, windows, names).canonical()


def _read_sites(site: Site, path: PathLike, junction: int) -> tuple[Bases, NDArray[np.str_]]:
    batches = list(read_batches(path))
    bases = np.concatenate([batch.bases for batch in batches])
    # A record that spans batches is listed in each, so take it where its header is.
    names = np.concatenate([np.array(b.record_names())[b.starts > 0] for b in batches])
    starts = np.flatnonzero(bases == BREAK) + 1
    lengths = np.diff(starts, append=len(bases) + 1) - 1
    if (short := lengths <= junction).any():
        raise DataError(
            f"{path}: the record {names[short.argmax()]} has {lengths[short.argmax()]} bases, "
            f"so its junction cannot lie after base {junction}; check the setting `junction`"
        )
    windows = cut_windows(bases, starts + junction, KEPT)
    fitting = len(split_motif(windows, site, KEPT).flanks_of(CANONICAL[site]))
    if fitting < len(windows) / 2:
        raise DataError(
            f"{path}: only {fitting:,} of {len(windows):,} {site}s have {CANONICAL[site]} at a "
            f"junction after base {junction}; check the setting `junction`"
        )
    return windows, names
