# The site models against laboratory measurements of splicing.

VARIANTS = config["variants"]


rule variants_assays:
    input:
        donors=data_file(VARIANTS["donors"]),
        variants=data_file(VARIANTS["variants"]),
        models=[model_file(model) for model in VARIANTS["models"]],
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


rule variants_report:
    input:
        rules.variants_assays.output,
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
