# The exon-boundary study (Thanaraj and Robinson 2000).


include: "inputs/boundaries.smk"


rule boundaries_trees:
    input:
        **boundaries_files("genes", "annotation", "donors", "acceptors"),
    output:
        **boundaries_tables(
            "sets frequencies contrasts rules nodes totals splits halves shuffles controls "
            "held_out curves"
        ),
    log:
        f"{LOGS}/boundaries/trees.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(1000 + 30 * input.size_mb),
        runtime=60,
    params:
        **tracked(
            "boundaries/trees",
            archives=boundaries_files("donors", "acceptors"),
            folds=BOUNDARIES["folds"],
            tree=BOUNDARIES["tree"],
            seed=config["seed"],
        ),
    script:
        "../scripts/boundaries/trees.py"


rule boundaries_exons:
    input:
        **boundaries_files("genes", "annotation"),
    output:
        **boundaries_tables("exon_check exon_accuracy hserpg hserpg_found"),
    log:
        f"{LOGS}/boundaries/exons.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(1000 + 30 * input.size_mb),
        runtime=180,
    params:
        **tracked(
            "boundaries/exons",
            folds=BOUNDARIES["folds"],
            tree=BOUNDARIES["tree"],
            finder=BOUNDARIES["finder"],
            seed=config["seed"],
        ),
    script:
        "../scripts/boundaries/exons.py"


rule boundaries_models:
    input:
        **boundaries_training_files(),
    output:
        tree=f"{RESULTS}/boundaries/models/tree.npz",
        finder=f"{RESULTS}/boundaries/models/exons.npz",
    log:
        f"{LOGS}/boundaries/models.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(1000 + 30 * input.size_mb),
        runtime=60,
    params:
        **tracked(
            "boundaries/models",
            tree=BOUNDARIES["tree"],
            shipped=BOUNDARIES["shipped_models"],
            seed=config["seed"],
        ),
    script:
        "../scripts/boundaries/models.py"


rule boundaries_shipped:
    input:
        genes=source("chr20"),
        annotation=BOUNDARIES_SITE_TABLE,
        models=[model_file(name) for name in [*BOUNDARIES_TESTED, "exons"]],
    output:
        **boundaries_tables("shipped_sites shipped_curves shipped_check shipped_accuracy"),
    log:
        f"{LOGS}/boundaries/shipped.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        **tracked("boundaries/shipped", models=BOUNDARIES_TESTED, finder=BOUNDARIES["finder"]),
    script:
        "../scripts/boundaries/shipped.py"


rule boundaries_report:
    input:
        tables=[
            *rules.boundaries_trees.output,
            *rules.boundaries_exons.output,
            *(rules.boundaries_shipped.output if BOUNDARIES["shipped_models"] else []),
        ],
        models=[] if DEMO else rules.boundaries_models.output,
        published=project_file("resources/published/boundaries.tsv"),
    output:
        **section_outputs("boundaries", comparison=True),
    log:
        f"{LOGS}/boundaries/report.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **tracked("boundaries/report", settings=BOUNDARIES, demo=DEMO),
    script:
        "../scripts/boundaries/report.py"
