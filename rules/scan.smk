# Scan the user's own genome, in pieces that a cluster can spread.

SCAN = config["genome"]["scan"]


def scan_genome_file(wildcards):
    if not SCAN["genome"]:
        raise WorkflowError("Name the FASTA file to scan in the config, as genome: scan: genome:")
    return data_file(SCAN["genome"])


def scan_model_file():
    if SCAN["model"] == "maxentscan":
        return []
    shipped = ROOT / f"src/splicewise/assets/models/{SCAN['model']}.npz"
    return project_file(shipped) if shipped.is_file() else data_file(SCAN["model"])


rule scan_spans:
    input:
        genome=scan_genome_file,
    output:
        f"{WORK}/scan/spans.json",
    log:
        f"{LOGS}/scan/spans.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    params:
        pieces=SCAN["pieces"],
    script:
        "../scripts/genome/spans.py"


rule scan_piece:
    input:
        genome=scan_genome_file,
        spans=rules.scan_spans.output[0],
        model=scan_model_file(),
    output:
        temp(f"{WORK}/scan/{{piece}}.{{format}}.gz"),
    log:
        f"{LOGS}/scan/{{piece}}.{{format}}.log",
    conda:
        PYTHON_ENV
    threads: 2
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        model=lambda wildcards, input: input.model or SCAN["model"],
        min_score=SCAN["min_score"],
    script:
        "../scripts/genome/scan_piece.py"


rule scan:
    input:
        expand(rules.scan_piece.output, piece=range(SCAN["pieces"]), format=SCAN["format"]),
    output:
        f"{RESULTS}/scan/sites.{SCAN['format']}.gz",
    log:
        f"{LOGS}/scan/join.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=30,
    script:
        "../scripts/genome/join_pieces.py"
