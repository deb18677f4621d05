"""`splicewise train`"""

from pathlib import Path
from typing import Annotated

import typer

from splicewise.cli.options import Threads, model_option, note
from splicewise.errors import UsageError


def command(
    genome: Annotated[
        str, typer.Option("--genome", "-g", metavar="FASTA", help="The genome; needs no index.")
    ],
    annotation: Annotated[
        str,
        typer.Option("--annotation", "-a", metavar="FILE", help="Its genes: GTF, GFF3 or BED12."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="MODEL", readable=False, help="The model file to write."
        ),
    ],
    model: Annotated[
        str,
        model_option(
            "context, deep (more accurate on a thousand genes or more, and slower), or a "
            "short-window model: maxent, sae, mdd, mm1 or wmm.",
            metavar="NAME",
        ),
    ] = "context",
    held_out: Annotated[
        float,
        typer.Option(metavar="SHARE", help="The share of sites to test on; 0 trains on them all."),
    ] = 0.2,
    max_megabases: Annotated[
        int, typer.Option(min=1, metavar="N", help="Sample the genes if they span more than this.")
    ] = 100,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Random seed.")] = 1,
    threads: Threads = 1,
) -> None:
    """Train a splice-site model for any species, and test it on held-out genes.

    \b
    splicewise train --genome plant.fa.gz --annotation plant.gff3.gz -o plant.npz
    splicewise scan plant.fa.gz --model plant.npz

    The table on standard output compares the new model with the shipped human one and with a
    maximum-entropy model of the same genes. context and deep need PyTorch, which comes with
    splicewise[train]. deep trains on a GPU if there is one.
    """
    if str(output) == "-":
        raise UsageError("give a file for the model; standard output is for the accuracy table")
    if genome == annotation == "-":
        raise UsageError("only one of the genome and the annotation can be standard input")

    from splicewise.formats.files import atomic_path
    from splicewise.training.fit import check_method
    from splicewise.training.train import train

    check_method(model)
    with atomic_path(output) as partial:  # first, so that a bad path costs no training
        note(f"Training a {model} model")
        trained = train(genome, annotation, model, held_out, max_megabases * 10**6, seed, threads)
        trained.model.save(partial)
    for line in trained.notes:
        note(line)
    if held_out:
        print(trained.accuracy.to_csv(sep="\t", index=False, float_format="%.3f"), end="")
    (used,) = trained.model.metadata["trained_on"].values()
    note(
        f"Wrote {output}, trained on {used['donors']:,} donors and {used['acceptors']:,} acceptors "
        f"of {used['records']:,} genes"
    )
