# Scan the user's own genome, in pieces that a cluster can spread.

SCAN = config["genome"]["scan"]


rule scan_spans:
    input:
        genome=required_file("genome.scan.genome"),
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
        **tracked("scan/spans", pieces=SCAN["pieces"]),
    script:
        "../scripts/scan/spans.py"


rule scan_piece:
    input:
        genome=required_file("genome.scan.genome"),
        spans=rules.scan_spans.output[0],
        model=model_file(SCAN["model"]),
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
        **tracked("scan/piece", model=SCAN["model"], min_score=SCAN["min_score"]),
    script:
        "../scripts/scan/piece.py"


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
    params:
        **tracked("scan/join"),
    script:
        "../scripts/scan/join.py"
