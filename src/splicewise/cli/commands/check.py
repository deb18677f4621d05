"""`splicewise check`"""

import os
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from splicewise.cli.boundary_options import OTHER_MODELS, Fasta
from splicewise.cli.options import Output, Threads, model_option, note
from splicewise.errors import DataError, UsageError


def _file(help: str) -> Any:
    return typer.Option(metavar="FILE", readable=False, help=help)


def command(
    fasta: Fasta,
    features: Annotated[
        str,
        typer.Argument(
            metavar="FEATURES",
            help="GTF, GFF3, BED or genePred; junctions from STAR, regtools or LeafCutter; "
            "BAM, CRAM or SAM; or MZEF's output. - is standard input.",
        ),
    ],
    per: Annotated[
        Literal["boundary", "intron", "transcript"],
        typer.Option(case_sensitive=False, help="What a row of the table is."),
    ] = "boundary",
    reference: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A trusted annotation. Its introns are always kept."),
    ] = None,
    filtered: Annotated[
        Path | None, _file("Also write FEATURES here, without the false transcripts or junctions.")
    ] = None,
    corrected: Annotated[
        Path | None, _file("Also write FEATURES here, with wrong boundaries moved to their sites.")
    ] = None,
    moves: Annotated[
        Path | None, _file("List the moves of --corrected here, instead of on standard error.")
    ] = None,
    report: Annotated[Path | None, _file("Also write a web page on what is kept and why.")] = None,
    model: Annotated[
        str | None,
        model_option(
            "Unless given, the human models: context, with deep where that leaves doubt. "
            f"Or one of those alone, arabidopsis, {OTHER_MODELS}"
        ),
    ] = None,
    keep: Annotated[
        float | None,
        typer.Option(
            metavar="SHARE",
            help="Instead of weighing probabilities, accept about this share of real sites, and "
            "reject any feature that has another. Not for published or tree.",
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Filter or correct even if the model does not fit.")
    ] = False,
    output: Output = None,
    threads: Threads = 1,
) -> None:
    """Find false splice sites, introns and transcripts, and drop or correct them.

    \b
    splicewise check genome.fa.gz genes.gtf --per transcript -o transcripts.tsv
    splicewise check genome.fa.gz genes.gtf --corrected mended.gtf -o boundaries.tsv
    splicewise check genome.fa.gz SJ.out.tab --per intron --filtered SJ.kept.tab -o junctions.tsv
    splicewise check genome.fa.gz reads.bam --per intron --reference genes.gtf --report check.html

    Each row is real, false or undecided, with a probability, the reason, and the site nearby that
    may have been meant. The rows of BED6 are exons or introns, as their motifs show. If another
    output is -, the table is written only if -o is given.
    """
    paths = {"--filtered": filtered, "--corrected": corrected, "--moves": moves, "--report": report}
    outputs = {option: path for option, path in paths.items() if path}
    if output or Path("-") not in outputs.values():
        outputs["--output"] = output or Path("-")
    _check_paths({"FASTA": fasta, "FEATURES": features, "--reference": reference}, outputs)
    if moves and not corrected:
        raise UsageError("--moves lists what --corrected does; give that too")
    if filtered and filtered.suffix.lower() in (".bam", ".cram", ".sam"):
        raise UsageError("for alignments, --filtered writes the junctions as BED; name it x.bed")

    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    from splicewise.exons.check import outputs as write
    from splicewise.exons.check.claims import rereadable
    from splicewise.exons.check.corrections import correct
    from splicewise.exons.check.report import write_report
    from splicewise.exons.check.run import check_features
    from splicewise.exons.check.tables import summary, table
    from splicewise.formats.columns import write_table
    from splicewise.formats.tabix import open_sorted_output
    from splicewise.genome.sequence import Genome

    with ExitStack() as stack:
        streams = {
            name: stack.enter_context(open_sorted_output(path)) for name, path in outputs.items()
        }
        source, genome = stack.enter_context(rereadable(features)), Genome(fasta)
        checked = check_features(genome, source, model, keep, threads, reference)
        if checked.misfit and (filtered or corrected) and not force:
            raise DataError(f"{checked.misfit}. Nothing was written; --force goes on regardless")
        lines = summary(checked)
        corrections = correct(checked, genome) if corrected else None
        if "--output" in streams:
            write_table(streams["--output"], table(checked, per))
        if filtered:
            write.write_filtered(streams["--filtered"], source, checked)
        if corrections:
            write.write_corrected(streams["--corrected"], source, checked, corrections)
            lines += corrections.summary()
            if moves:
                write_table(streams["--moves"], corrections.columns(checked))
            elif len(corrections.rows):
                lines += write.as_lines(corrections.columns(checked))
        if report:
            write_report(streams["--report"], checked, genome.name, corrections)
    note("\n".join([*lines, f"Warning: {checked.misfit}"] if checked.misfit else lines))


def _check_paths(inputs: dict[str, str | None], outputs: dict[str, Path]) -> None:
    if len(piped := [name for name, path in inputs.items() if path == "-"]) > 1:
        raise UsageError(f"{piped[0]} and {piped[1]} cannot both be standard input")
    for (one, path), (two, other) in combinations(outputs.items(), 2):
        if path.resolve() == other.resolve() and path != Path(os.devnull):
            raise UsageError(f"{one} and {two} name the same file; give two")
    for option, path in outputs.items():
        for name, given in inputs.items():
            if given and os.path.isfile(given) and path.is_file() and path.samefile(given):
                raise UsageError(f"{option} would overwrite {name} ({given}); give another file")
