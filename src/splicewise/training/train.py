"""From the genome and annotation of any species to a tested model."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from splicewise.errors import DataError, UsageError
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike, display_name, open_input
from splicewise.genome.fit import check_fit
from splicewise.genome.motifs import SITES
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import read_transcripts
from splicewise.parallel import ordered_map
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.training.accuracy import model_accuracy
from splicewise.training.examples import FLANK, Examples, from_genome
from splicewise.training.fit import NETWORKS, check_method, train_model
from splicewise.training.genes import (
    Gene,
    annotated_genes,
    merge_overlapping,
    on_genome,
    read_site_table,
)
from splicewise.training.overlap import link_groups
from splicewise.training.progress import progress_bar

MAX_BASES = 100_000_000
FEWEST_INTRONS = 200
FEWEST_GENES = 20


class Annotated(NamedTuple):
    examples: Examples
    notes: list[str]  # what was left out, and why


class Trained(NamedTuple):
    model: SiteModel
    accuracy: pd.DataFrame  # on the held-out genes; empty if there are none
    notes: list[str]


def train(
    genome: Sequences,
    annotation: PathLike,
    method: str = "context",
    held_out: float = 0.2,
    max_bases: int = MAX_BASES,
    seed: int = 1,
    threads: int = 1,
    progress: bool = True,
) -> Trained:
    """Train on annotated genes, and test on the share `held_out` of them.

    The test also scores the shipped human model of the same method and, beside `deep` or
    `context`, a maximum-entropy model trained on the same genes. With `progress`, a terminal
    shows a bar.
    """
    check_method(method)
    if held_out and not 0.05 <= held_out <= 0.5:
        raise UsageError(f"the held-out share must be 0, or from 0.05 to 0.5, not {held_out}")
    examples, notes = annotated_examples(genome, annotation, max_bases=max_bases, seed=seed)
    training, test = link_groups(examples).split(held_out, seed)
    _require_enough(training, test if held_out else None, display_name(annotation))

    with progress_bar(method, progress) as advance:
        models = {method: train_model(training, method, seed, threads, advance)}
    if not held_out:
        return Trained(models[method], pd.DataFrame(), notes)
    if method in NETWORKS:
        models["maxent"] = train_model(training, "maxent", seed)
    baselines = [(name, "these genes", model) for name, model in models.items()]
    baselines.append((method, "human", load_model(method)))
    results = ordered_map(lambda baseline: model_accuracy(baseline[2], test), baselines, threads)
    rows = [
        {"model": name, "trained_on": data, "site": site, **result[site]._asdict()}
        for (name, data, _), result in zip(baselines, results, strict=True)
        for site in SITES
    ]
    models[method].metadata["held_out"] = rows[: len(SITES)]
    return Trained(models[method], pd.DataFrame(rows), notes)


def annotated_examples(
    sequences: Sequences,
    annotation: PathLike,
    source: str = "genes",
    flank: int = FLANK,
    max_bases: int | None = None,
    seed: int = 1,
) -> Annotated:
    """The genes of GTF, GFF3, BED12 or a site table: all, or a sample of about `max_bases`."""
    name = display_name(annotation)
    genome = Genome(sequences)
    listed = _read_genes(annotation, genome)
    genes = on_genome(listed, genome, name)
    notes = []
    if len(genes) < len(listed):
        notes.append(f"Skipped {len(listed) - len(genes):,} genes on contigs that the genome lacks")
    inside = [gene for gene in genes if gene.start < genome.lengths[gene.contig]]
    if len(inside) < len(genes):
        notes.append(f"Skipped {len(genes) - len(inside):,} genes beyond the end of their contig")
    genes = merge_overlapping(inside)
    sizes = np.array([gene.end - gene.start + 2 * flank for gene in genes])
    if max_bases and sizes.sum() > max_bases:
        order = np.random.default_rng(seed).permutation(len(genes))
        genes = [genes[i] for i in order[np.cumsum(sizes[order]) - sizes[order] < max_bases]]
        notes.append(f"Sampled {len(genes):,} of {len(sizes):,} genes, to fill {max_bases:,} bases")

    annotated = sum(len(junctions) for gene in genes for junctions in gene.sites.values())
    if not annotated:
        raise DataError(
            f"{name} has no introns with a strand on the sequence of {genome.name}; expected "
            "whole transcripts, as GTF, GFF3 or BED12"
        )
    examples = from_genome(genome, genes, source, flank)
    canonical = sum(map(len, examples.true.values()))
    if canonical < annotated / 2:
        raise DataError(
            f"only {canonical:,} of the {annotated:,} splice sites of {name} lie at GT, GC or AG "
            f"in {genome.name}; check that both files are of the same assembly"
        )
    if canonical < annotated:
        notes.append(
            f"Skipped {annotated - canonical:,} of {annotated:,} sites without GT, GC or AG"
        )
    return Annotated(examples, notes)


def _read_genes(path: PathLike, genome: Genome) -> list[Gene]:
    if Path(path).is_file():  # a pipe can be read only once
        with open_input(path) as stream:
            if b"donors\tacceptors" in stream.readline(1000):
                return read_site_table(path)
    transcripts = read_transcripts(path)
    check_fit(transcripts, genome)
    return annotated_genes(transcripts)


def _require_enough(training: Examples, test: Examples | None, source: str) -> None:
    introns = min(map(len, training.true.values()))
    genes = len(np.unique(training.groups[training.record_of(training.true["donor"])]))
    if introns < FEWEST_INTRONS or genes < FEWEST_GENES:
        raise DataError(
            f"{source} leaves {introns:,} introns in {genes:,} unrelated genes to train on; at "
            f"least {FEWEST_INTRONS} introns in {FEWEST_GENES} genes are needed"
        )
    if test is not None and not all(map(len, test.true.values())):
        raise DataError(f"no held-out gene of {source} has an intron; hold out a larger share")
