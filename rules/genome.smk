# Test the shipped site models on whole genes, beside any that the config asks to train.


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


rule genome_train:
    input:
        unpack(genome_hs3d_to_avoid),
        examples=rules.genome_examples.output.training,
    output:
        f"{RESULTS}/genome/models/{{model}}.npz",
    log:
        f"{LOGS}/genome/train_{{model}}.log",
    wildcard_constraints:
        model="|".join(GENOME_NETWORKS + GENOME_SHORT),
    conda:
        genome_training_env
    threads: 1
    resources:
        mem_mb=2000 + 30 * GENOME_TRAINING["max_megabases"],
        runtime=240,
    params:
        **tracked("genome/train", seed=config["seed"], steps=None, about={}),
    script:
        "../scripts/genome/train.py"


rule genome_test_genes:
    input:
        **genome_test_files(),
    output:
        f"{WORK}/genome/test_genes.npz",
    log:
        f"{LOGS}/genome/test_genes.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000 + 15 * GENOME_TRAINING["max_megabases"],
        runtime=30,
    params:
        **tracked(
            "genome/whole_genes",
            max_megabases=GENOME_TRAINING["max_megabases"],
            seed=config["seed"],
        ),
    script:
        "../scripts/genome/whole_genes.py"


rule genome_accuracy:
    input:
        examples=(
            rules.genome_examples.output.test
            if GENOME_RETRAINED
            else rules.genome_test_genes.output[0]
        ),
        genome=genome_test_files()["genome"],
        models=list(genome_model_files().values()),
    output:
        **{
            name: f"{WORK}/genome/{name}.tsv"
            for name in ("accuracy", "curves", "calibration", "speed", "training")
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
        **tracked("genome/accuracy", names=list(genome_model_files())),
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
        TRAIN_ENV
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
        **tracked(
            "genome/report",
            genome=GENOME_TEST["genome"] or GENOME_TRAINING["genome"],
            held_out=bool(GENOME_RETRAINED) and not GENOME_TEST["genome"],
        ),
    script:
        "../scripts/genome/report.py"
