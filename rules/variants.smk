# The site models against laboratory measurements of splicing.

VARIANTS = config["variants"]


def variants_model_file(setting):
    shipped = project_file(f"src/splicewise/assets/models/{setting}.npz")
    return shipped if os.path.exists(shipped) else data_file(setting)


rule variants_assays:
    input:
        donors=data_file(VARIANTS["donors"]),
        variants=data_file(VARIANTS["variants"]),
        models=[variants_model_file(model) for model in VARIANTS["models"]],
        maxentscan=source("maxentscan"),
        calibration=variants_model_file("maxentscan-calibration"),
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
        models=VARIANTS["models"],
        measured=VARIANTS["measured"],
        resamples=VARIANTS["resamples"],
        seed=config["seed"],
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
        settings=VARIANTS,
    script:
        "../scripts/variants/report.py"
