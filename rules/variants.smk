# The site models against laboratory measurements of splicing.

VARIANTS = config["variants"]
VARIANT_CHROMOSOMES = [f"chr{name}" for name in (*range(1, 20), 21, 22, "X")]


rule variants_assays:
    input:
        donors=data_file(VARIANTS["donors"]),
        variants=data_file(VARIANTS["variants"]),
        models=[model_file(model) for model in VARIANTS["models"]],
        companion=model_file("context"),
        maxentscan=source("maxentscan"),
        calibration=model_file("maxentscan-calibration"),
    output:
        donors=f"{WORK}/variants/donors.tsv",
        donor_agreement=f"{WORK}/variants/donor_agreement.tsv",
        variants=f"{WORK}/variants/variants.tsv",
        variant_agreement=f"{WORK}/variants/variant_agreement.tsv",
    log:
        f"{LOGS}/variants/assays.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        **tracked(
            "variants/assays",
            models=VARIANTS["models"],
            measured=VARIANTS["measured"],
            resamples=VARIANTS["resamples"],
            seed=config["seed"],
        ),
    script:
        "../scripts/variants/assays.py"


rule variants_labelled:
    input:
        clinical=source("clinical"),
        mfass=source("mfass"),
        genes=source("grch38_genes"),
        chromosomes=[source(f"grch38_{name}") for name in VARIANT_CHROMOSOMES],
        regions=project_file("resources/gencode/grch38_regions.bed.gz"),
        model=model_file(VARIANTS["models"][0]),
        companion=model_file("context"),
        maxentscan=source("maxentscan"),
        calibration=model_file("maxentscan-calibration"),
    output:
        **{
            name: f"{WORK}/variants/{name}.tsv"
            for name in ("labelled", "precision", "verdicts", "consequences", "weights")
        },
    log:
        f"{LOGS}/variants/labelled.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **tracked(
            "variants/labelled",
            model=VARIANTS["models"][0],
            contigs=VARIANT_CHROMOSOMES,
            resamples=VARIANTS["resamples"],
            seed=config["seed"],
        ),
    script:
        "../scripts/variants/labelled.py"


rule variants_report:
    input:
        rules.variants_assays.output,
        rules.variants_labelled.output if VARIANTS["labelled"] else [],
    output:
        **section_outputs("variants"),
    log:
        f"{LOGS}/variants/report.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **tracked("variants/report", settings=VARIANTS),
    script:
        "../scripts/variants/report.py"
