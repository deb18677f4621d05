# The exon-boundary study (Thanaraj and Robinson 2000).

BOUNDARIES = config["boundaries"]
BOUNDARIES_SITE_TABLE = project_file("resources/gencode/gencode_v37_sites.tsv.gz")
BOUNDARIES_TESTED = ["tree", "maxent", "context"]


def boundaries_files(*keys):
    """The files that some settings name, leaving out those that are null."""
    return {key: data_file(BOUNDARIES[key]) for key in keys if BOUNDARIES[key]}


def boundaries_tables(names):
    return {name: f"{RESULTS}/boundaries/details/{name}.tsv" for name in names.split()}


def boundaries_training_files():
    """The shipped models learn from all human data but chr20; others from the study's genes."""
    if not BOUNDARIES["shipped_models"]:
        return boundaries_files("genes", "annotation")
    labelled = [name for name in all_sources() if name.startswith(("hs3d_", "windows_"))]
    files = {name: source(name) for name in ["chrX", "chr20", "genie", *labelled]}
    return files | {"site_table": BOUNDARIES_SITE_TABLE}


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
        folds=BOUNDARIES["folds"],
        tree=BOUNDARIES["tree"],
        seed=config["seed"],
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
        folds=BOUNDARIES["folds"],
        tree=BOUNDARIES["tree"],
        finder=BOUNDARIES["finder"],
        seed=config["seed"],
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
        tree=BOUNDARIES["tree"],
        shipped=BOUNDARIES["shipped_models"],
        seed=config["seed"],
    script:
        "../scripts/boundaries/models.py"


rule boundaries_shipped:
    input:
        genes=source("chr20"),
        annotation=BOUNDARIES_SITE_TABLE,
        models=[
            project_file(f"src/splicewise/assets/models/{name}.npz")
            for name in [*BOUNDARIES_TESTED, "exons"]
        ],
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
        models=BOUNDARIES_TESTED,
        finder=BOUNDARIES["finder"],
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
        published=[] if DEMO else project_file("resources/published/boundaries.tsv"),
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
        settings=BOUNDARIES,
    script:
        "../scripts/boundaries/report.py"
