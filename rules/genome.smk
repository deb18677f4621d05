# Train the site models, and test them on whole genes.


include: "inputs/genome.smk"


rule genome_examples:
    input:
        **genome_example_files(),
    output:
        training=f"{WORK}/genome/training.npz",
        test=f"{WORK}/genome/test.npz",
    log:
        f"{LOGS}/genome/examples.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000 + 30 * GENOME_TRAINING["max_megabases"],
        runtime=30,
    params:
        **tracked(
            "genome/examples",
            files=genome_example_files(),
            held_out=GENOME_TEST["held_out"],
            max_megabases=GENOME_TRAINING["max_megabases"],
            seed=config["seed"],
        ),
    script:
        "../scripts/genome/examples.py"


rule genome_context:
    input:
        examples=rules.genome_examples.output.training,
    output:
        **genome_model_files(["context"]),
    log:
        f"{LOGS}/genome/context.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000 + 50 * GENOME_TRAINING["max_megabases"],
        runtime=240,
    params:
        **tracked("genome/context", seed=config["seed"]),
    script:
        "../scripts/genome/context.py"


GENOME_BASELINE = ["maxentscan"] if GENOME_TEST["maxentscan"] else []


rule genome_short_models:
    input:
        **(GENOME_HS3D if GENOME_TRAINING["public_sets"] else {}),
        **{name: source(name) for name in GENOME_BASELINE},
        examples=rules.genome_examples.output.training,
    output:
        **genome_model_files(GENOME_SHORT),
        # MaxEntScan's tables are not ours to pass on, so that model stays among the working files.
        **{name: f"{WORK}/genome/{name}.npz" for name in GENOME_BASELINE},
        **{"calibration": f"{GENOME_MODELS}/{name}-calibration.npz" for name in GENOME_BASELINE},
    log:
        f"{LOGS}/genome/short_models.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000 + 15 * GENOME_TRAINING["max_megabases"],
        runtime=30,
    params:
        **tracked("genome/short_models", seed=config["seed"]),
    script:
        "../scripts/genome/short_models.py"


rule genome_accuracy:
    input:
        examples=rules.genome_examples.output.test,
        genome=data_file(GENOME_TEST["genome"] or GENOME_TRAINING["genome"]),
        models=[
            rules.genome_context.output.context,
            *(rules.genome_short_models.output[name] for name in GENOME_SHORT + GENOME_BASELINE),
        ],
    output:
        **{
            name: f"{WORK}/genome/{name}.tsv"
            for name in ("accuracy", "curves", "calibration", "speed")
        },
    log:
        f"{LOGS}/genome/accuracy.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000 + 20 * GENOME_TRAINING["max_megabases"],
        runtime=60,
    params:
        **tracked(
            "genome/accuracy",
        ),
    script:
        "../scripts/genome/accuracy.py"


rule genome_hs3d_fold:
    input:
        **GENOME_HS3D,
    output:
        f"{WORK}/genome/hs3d/{{fold}}.tsv",
    log:
        f"{LOGS}/genome/hs3d_{{fold}}.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        **tracked("genome/hs3d", folds=GENOME["hs3d_folds"], seed=config["seed"]),
    script:
        "../scripts/genome/hs3d.py"


rule genome_report:
    input:
        **rules.genome_accuracy.output,
        model=rules.genome_context.output.context,
        hs3d=expand(rules.genome_hs3d_fold.output, fold=range(GENOME["hs3d_folds"])),
    output:
        **section_outputs("genome"),
    log:
        f"{LOGS}/genome/report.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **tracked("genome/report", test=GENOME_TEST["genome"]),
    script:
        "../scripts/genome/report.py"


if not DEMO and GENOME_TRAINING["public_sets"]:

    rule genome_ship:
        """Replace the package's models with this run's."""
        input:
            rules.genome_context.output.context,
            (path for path in rules.genome_short_models.output if path.startswith(GENOME_MODELS)),
        output:
            touch(f"{WORK}/genome/shipped"),
        log:
            f"{LOGS}/genome/ship.log",
        conda:
            PYTHON_ENV
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            **tracked(
                "genome/ship",
            ),
        script:
            "../scripts/genome/ship.py"
