# Rebuild the shipped site models. The report does not need these rules. See docs/training.md.


include: "inputs/genome_shipped.smk"


rule genome_human_genes:
    input:
        **GRCH38,
        **GRCH38_TABLES,
        test=source("chr20"),
        excerpt=project_file("resources/demo/chrX_excerpt.fa.gz"),
        excerpt_sites=project_file("resources/demo/chrX_excerpt_sites.tsv.gz"),
    output:
        training=f"{REBUILT_WORK}/human.training.npz",
        validation=f"{REBUILT_WORK}/human.validation.npz",
    log:
        f"{LOGS}/genome/human_genes.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=6000,
        runtime=30,
    params:
        **tracked("genome/human_genes"),
    script:
        "../scripts/genome/human_genes.py"


rule genome_arabidopsis_genes:
    input:
        chromosome=source("arabidopsis_chr5"),
        sites=source("arabidopsis_sites"),
    output:
        training=f"{REBUILT_WORK}/arabidopsis.training.npz",
        validation=f"{REBUILT_WORK}/arabidopsis.validation.npz",
    log:
        f"{LOGS}/genome/arabidopsis_genes.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **tracked("genome/arabidopsis_genes", seed=config["seed"]),
    script:
        "../scripts/genome/arabidopsis_genes.py"


rule genome_short_genes:
    input:
        **GENOME_PUBLIC,
        **GRCH38_TABLES,
        genome=source("chrX"),
        annotation=project_file("resources/gencode/gencode_v37_sites.tsv.gz"),
        test=source("chr20"),
        chr22=GRCH38["chr22"],
        maxentscan=source("maxentscan"),
    output:
        training=f"{REBUILT_WORK}/short.training.npz",
        validation=f"{REBUILT_WORK}/short.validation.npz",
        calibration=f"{REBUILT}/maxentscan-calibration.npz",
    log:
        f"{LOGS}/genome/short_genes.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        **tracked("genome/short_genes", seed=config["seed"]),
    script:
        "../scripts/genome/short_genes.py"


rule genome_rebuild_model:
    input:
        unpack(rebuilt_extras),
        examples=rebuilt_genes("training"),
    output:
        f"{REBUILT}/{{model}}.npz",
    log:
        f"{LOGS}/genome/rebuild_{{model}}.log",
    wildcard_constraints:
        model="|".join(REBUILT_MODELS),
    conda:
        genome_training_env
    threads: 1
    resources:
        mem_mb=6000,
        runtime=240,
    params:
        **tracked(
            "genome/train",
            seed=config["seed"],
            steps=lambda wildcards: REBUILT_STEPS.get(wildcards.model),
            about=lambda wildcards: REBUILT_ABOUT.get(wildcards.model, {}),
        ),
    script:
        "../scripts/genome/train.py"


rule genome_ship_model:
    input:
        rebuilt=rules.genome_rebuild_model.output[0],
        shipped=ancient(project_file("src/splicewise/assets/models/{model}.npz")),
        validation=rebuilt_genes("validation"),
    output:
        f"{REBUILT}/{{model}}.tsv",
    log:
        f"{LOGS}/genome/ship_{{model}}.log",
    wildcard_constraints:
        model="|".join(REBUILT_MODELS),
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **tracked("genome/ship"),
    script:
        "../scripts/genome/ship.py"


rule genome_rebuild:
    """Train each shipped site model again."""
    input:
        expand(rules.genome_rebuild_model.output, model=REBUILT_MODELS),


rule genome_ship:
    """Replace each of the package's site models that the rebuilt one beats on validation genes."""
    input:
        expand(rules.genome_ship_model.output, model=REBUILT_MODELS),
