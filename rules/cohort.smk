# Score the user's own VCF, in pieces that a cluster can spread.

COHORT = config["cohort"]
COHORT_PIECES = range(COHORT["pieces"])


rule cohort_split:
    input:
        variants=required_file("cohort.variants"),
        genome=required_file("cohort.genome"),
    output:
        temp([f"{WORK}/cohort/{piece}.vcf.gz" for piece in COHORT_PIECES]),
    log:
        f"{LOGS}/cohort/split.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        **tracked("cohort/split", pieces=COHORT["pieces"]),
    script:
        "../scripts/cohort/split.py"


rule cohort_piece:
    input:
        variants=f"{WORK}/cohort/{{piece}}.vcf.gz",
        genome=required_file("cohort.genome"),
        annotation=data_file(COHORT["annotation"]) if COHORT["annotation"] else [],
        model=model_file(COHORT["model"]) if COHORT["model"] else [],
    output:
        temp(f"{WORK}/cohort/scored/{{piece}}.{{format}}.gz"),
    log:
        f"{LOGS}/cohort/{{piece}}.{{format}}.log",
    conda:
        PYTHON_ENV
    threads: 2
    resources:
        mem_mb=4000,
        runtime=480,
    params:
        **tracked("cohort/piece", model=COHORT["model"]),
    script:
        "../scripts/cohort/piece.py"


rule cohort:
    input:
        expand(rules.cohort_piece.output, piece=COHORT_PIECES, format=COHORT["format"]),
    output:
        f"{RESULTS}/cohort/variants.{COHORT['format']}.gz",
    log:
        f"{LOGS}/cohort/join.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=500,
        runtime=240,
    params:
        **tracked("cohort/join", format=COHORT["format"]),
    script:
        "../scripts/cohort/join.py"
