"""Rebuild the demo's data in resources/demo/ (see resources/README.md).

python scripts/data/bundle.py --chromosome chrX.fa.gz --proteins human_proteins.tsv.xz
"""

import argparse
import gzip
import zlib
from pathlib import Path

import pandas as pd
from Bio import SeqIO
from Bio.SeqRecord import SeqRecord

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
DEMO = RESOURCES / "demo"
FLANK = 1_000
EXCERPT_BASES = 6_000_000
SPLICING_TERMS = "GO:0008380|GO:0000398|GO:0005681|GO:0071013"
ONE_PROTEIN_IN = 4
REPEATABLE_GZIP = {"method": "gzip", "mtime": 0}


def choose_pieces(genes: pd.DataFrame, transcripts: pd.DataFrame) -> pd.DataFrame:
    """The stretches richest in donors. Neighbouring genes stay together, so none is cut."""
    donors = genes.donors.str.count(r"\d+")
    spans = pd.concat(
        [genes[["start", "end"]].assign(donors=donors), transcripts[["start", "end"]]]
    )
    spans = spans.assign(start=spans.start - FLANK, end=spans.end + FLANK).sort_values("start")
    piece = (spans.start > spans.end.cummax().shift()).cumsum().to_numpy()
    pieces = spans.groupby(piece).agg({"start": "min", "end": "max", "donors": "sum"})
    pieces["length"] = pieces.end - pieces.start
    pieces["density"] = pieces.donors / pieces.length
    pieces = pieces.sort_values(["density", "start"], ascending=False)
    pieces = pieces[pieces.length.cumsum() <= EXCERPT_BASES].sort_values("start")
    return pieces.assign(name=[f"chrX_{p.start + 1}_{p.end}" for p in pieces.itertuples()])


def move_onto(pieces: pd.DataFrame, features: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The features inside the pieces, with the positions in `columns` counted from each piece."""
    moved = []
    for piece in pieces.itertuples():
        inside = features[(features.start >= piece.start) & (features.end <= piece.end)].copy()
        inside["contig"] = piece.name
        for column in columns:
            inside[column] = [
                ",".join(str(int(p) - piece.start) for p in str(cell).split(",") if p)
                for cell in inside[column]
            ]
        moved.append(inside)
    return pd.concat(moved)


def write_excerpt(chromosome: Path) -> None:
    genes = pd.read_table(RESOURCES / "gencode/gencode_v37_sites.tsv.gz", keep_default_na=False)
    transcripts = pd.read_table(RESOURCES / "gencode/gencode_v24_canonical.bed.gz", header=None)
    transcripts = transcripts.rename(
        columns={0: "contig", 1: "start", 2: "end", 6: "thick_start", 7: "thick_end"}
    )
    genes, transcripts = (table[table.contig == "chrX"] for table in (genes, transcripts))
    pieces = choose_pieces(genes, transcripts)

    with gzip.open(chromosome, "rt") as handle:
        sequence = SeqIO.read(handle, "fasta").seq.upper()
    records = (SeqRecord(sequence[p.start : p.end], p.name, "", "") for p in pieces.itertuples())
    fasta = "".join(record.format("fasta") for record in records)
    (DEMO / "chrX_excerpt.fa.gz").write_bytes(gzip.compress(fasta.encode(), mtime=0))

    move_onto(pieces, genes, ["start", "end", "donors", "acceptors"]).to_csv(
        DEMO / "chrX_excerpt_sites.tsv.gz", sep="\t", index=False, compression=REPEATABLE_GZIP
    )
    move_onto(pieces, transcripts, ["start", "end", "thick_start", "thick_end"]).to_csv(
        DEMO / "chrX_excerpt.bed.gz",
        sep="\t",
        index=False,
        header=False,
        compression=REPEATABLE_GZIP,
    )


def write_proteins(table: Path) -> None:
    """Every splicing factor, and a share of the others drawn by a hash of the accession."""
    proteins = pd.read_table(table, keep_default_na=False)
    is_factor = proteins["Gene Ontology IDs"].str.contains(SPLICING_TERMS)
    drawn = proteins.Entry.map(lambda entry: zlib.crc32(entry.encode()) % ONE_PROTEIN_IN == 0)
    proteins[is_factor | drawn].to_csv(DEMO / "human_proteins.tsv.xz", sep="\t", index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Rebuild the demo's data.")
    parser.add_argument("--chromosome", type=Path, help="GRCh37 chrX as gzipped FASTA")
    parser.add_argument("--proteins", type=Path, help="a UniProt table with GO and Pfam columns")
    arguments = parser.parse_args()
    if arguments.chromosome:
        write_excerpt(arguments.chromosome)
    if arguments.proteins:
        write_proteins(arguments.proteins)
