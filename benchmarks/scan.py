"""Time `splicewise scan` and `train` as whole processes.

    python benchmarks/scan.py peers chr20.fa.gz [--genesplicer PROGRAM MODELS] [--maxentpy PATH]
        [--openspliceai CLONE]
    python benchmarks/scan.py scaling chr20.fa.gz [--megabases 600] [--model context]
    python benchmarks/scan.py interfaces genome.fa.gz [--annotation genes.gff3]

PROGRAM is GeneSplicer built with -O3, and MODELS its folder for human. PATH is a folder from which
maxentpy, with its compiled module, can be imported. CLONE is Kuanhao-Chao/OpenSpliceAI, which needs
PyTorch. `--keep FILE` saves the timed `context` output.
"""

import argparse
import runpy
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import Usage, measure, print_table

from splicewise.formats.dna import Bases, N, decode, reverse_complement
from splicewise.genome.motifs import CORE, SITES, cut_windows, find_candidates
from splicewise.genome.sequence import Genome

PROGRAM = [sys.executable, "-m", "splicewise"]
Rows = Iterator[dict[str, object]]


def row(name: str, megabases: float, usage: Usage) -> dict[str, object]:
    return {
        "Run": name,
        "Mb": megabases,
        "CPU s": usage.cpu,
        "Wall s": usage.wall,
        "Mb a CPU second": megabases / usage.cpu,
        "Peak MB": round(usage.peak_mb),
    }


def peers(options: argparse.Namespace, bases: Bases, folder: Path) -> Rows:
    megabases = len(bases) / 1e6
    for model in ("maxent", "context", "deep"):
        output = options.keep if options.keep and model == "context" else folder / "sites.tsv"
        command = [*PROGRAM, "scan", options.fasta, "--model", model, "-o", output]
        yield row(f"`scan --model {model}`", megabases, measure(command, repeats=options.repeats))
    if options.genesplicer:
        # It holds 1 Mb, needs 80 bases on each side of a site, and is fastest on unwrapped lines.
        for start in range(0, len(bases), 998_838):
            (folder / f"{start}.fa").write_text(f">piece\n{decode(bases[start : start + 999_000])}")
        program, models = (path.resolve() for path in options.genesplicer)
        loop = ["sh", "-c", 'for piece in *.fa; do "$0" $piece "$1"; done', program, models]
        found = folder / "genesplicer.txt"
        usage = measure(loop, folder, found, options.repeats)
        if not found.stat().st_size:  # it exits with 0 whatever went wrong
            raise SystemExit("GeneSplicer found no sites; check its folder of models")
        yield row("GeneSplicer", megabases, usage)
    if options.maxentpy:
        yield cpu_row("maxentpy, scoring only", bases, maxentpy_seconds(options.maxentpy, bases))
    if options.openspliceai:
        stretch = bases[bases < N][:100_000]
        seconds = openspliceai_seconds(options.openspliceai, stretch)
        yield cpu_row("OpenSpliceAI, one 10,000-nt network, scoring only", stretch, seconds)


def cpu_row(name: str, bases: Bases, seconds: float) -> dict[str, object]:
    return row(name, len(bases) / 1e6, Usage(seconds, seconds, 0)) | {"Wall s": "", "Peak MB": ""}


def openspliceai_seconds(clone: Path, bases: Bases) -> float:
    """The CPU time of its network alone on both strands, in pieces long enough to waste little."""
    import torch

    torch.set_num_threads(1)
    architecture = runpy.run_path(str(clone / "openspliceai/train_base/openspliceai.py"))[
        "SpliceAI"
    ]
    network = architecture(32, np.repeat([11, 11, 21, 41], 4), np.repeat([1, 4, 10, 25], 4))
    weights = clone / "models/openspliceai-mane/10000nt/model_10000nt_rs10.pt"
    network.load_state_dict(torch.load(weights, "cpu", weights_only=True))
    network.eval().requires_grad_(False)
    start = time.process_time()
    for strand in (bases, reverse_complement(bases)):
        flags = torch.eye(4, N + 1)[:, np.pad(strand, 5_000, constant_values=N).astype(int)]
        for at in range(0, len(strand), 50_000):
            network(flags[None, :, at : at + 60_000])
    return time.process_time() - start


def maxentpy_seconds(path: Path, bases: Bases) -> float:
    """The CPU time of its scoring calls alone, on every candidate that `scan` scores."""
    sys.path.insert(0, str(path))
    from maxentpy import maxent_fast

    seconds = 0.0
    for site, score, end in zip(
        SITES, (maxent_fast.score5, maxent_fast.score3), (5, 3), strict=True
    ):
        matrix, length = maxent_fast.load_matrix(end), CORE[site].length
        for strand in (bases, reverse_complement(bases)):
            for junctions in np.array_split(find_candidates(strand, site), 50):
                windows = cut_windows(strand, junctions, CORE[site])
                text = decode(windows[(windows < N).all(axis=1)])
                strings = [text[at : at + length] for at in range(0, len(text), length)]
                start = time.process_time()
                for window in strings:
                    score(window, matrix)
                seconds += time.process_time() - start
    return seconds


def scaling(options: argparse.Namespace, bases: Bases, folder: Path) -> Rows:
    """The file's sequence repeated, as one contig and as records of 600 bases."""
    text = decode(bases[bases < N])
    text = text[: len(text) // 600 * 600]
    fasta = folder / "input.fa"
    for shape in ("one contig", "records of 600 nt"):
        for megabases in (options.megabases // 10, options.megabases):
            with fasta.open("w") as stream:
                for at in range(0, megabases * 10**6, 600):
                    header = f">record{at}\n" if at == 0 or shape != "one contig" else ""
                    stream.write(f"{header}{text[at % len(text) : at % len(text) + 600]}\n")
            for threads in (1, 2) if megabases == options.megabases else (1,):
                command = [*PROGRAM, "scan", fasta, "--model", options.model, "--threads", threads]
                yield row(f"{shape}, `--threads {threads}`", megabases, measure(command))


def interfaces(options: argparse.Namespace, bases: Bases, folder: Path) -> Rows:
    megabases = len(bases) / 1e6
    small = folder / "small.fa"
    small.write_text(f">small\n{decode(bases[bases < N][:10_000])}")
    yield row("`scan`, start-up", 0.01, measure([*PROGRAM, "scan", small], repeats=3))
    for flags in ("--format tsv", "--format bed", "--format gff3", "--format spsc", "--all"):
        yield row(
            f"`scan {flags}`", megabases, measure([*PROGRAM, "scan", options.fasta, *flags.split()])
        )
    call = "import sys; from splicewise import scan; scan(sys.argv[1])"
    yield row("`scan()` in Python", megabases, measure([sys.executable, "-c", call, options.fasta]))
    for model in ("maxent", "context") if options.annotation else ():
        files = ["-g", options.fasta, "-a", options.annotation, "-o", folder / "model.npz"]
        yield row(
            f"`train --model {model}`", megabases, measure([*PROGRAM, "train", *files, "-m", model])
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = {part.__name__: part for part in (peers, scaling, interfaces)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("fasta", type=Path)
    parser.add_argument("--genesplicer", type=Path, nargs=2, metavar=("PROGRAM", "MODELS"))
    parser.add_argument("--maxentpy", type=Path)
    parser.add_argument("--openspliceai", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--megabases", type=int, default=600)
    parser.add_argument("--model", default="context")
    parser.add_argument("--annotation", type=Path)
    options = parser.parse_args()
    genome = Genome(options.fasta)
    bases = np.concatenate([genome.fetch(contig) for contig in genome.lengths])
    with tempfile.TemporaryDirectory() as folder:
        print_table(list(parts[options.part](options, bases, Path(folder))))


if __name__ == "__main__":
    main()
