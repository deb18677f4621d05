# The settings of the genome study, and the files that they mean.

from splicewise_studies.workflow.config import default_config

GENOME = config["genome"]
GENOME_TRAINING, GENOME_TEST = GENOME["training"], GENOME["test"]
GENOME_NETWORKS = ["deep", "context"]
GENOME_SHORT = ["sae", "maxent", "mdd", "mm1", "wmm"]
GENOME_SHIPPED = GENOME_NETWORKS + GENOME_SHORT + ["maxentscan"] * GENOME_TEST["maxentscan"]
GENOME_KINDS = ["true_donors", "false_donors", "true_acceptors", "false_acceptors"]
GENOME_HS3D = {f"hs3d_{kind}": source(f"hs3d_{kind}") for kind in GENOME_KINDS}
GENOME_PUBLIC = {
    name: source(name)
    for name in ["genie", *GENOME_HS3D, *(f"windows_{kind}" for kind in GENOME_KINDS)]
}
GENOME_RETRAINED = GENOME["retrain"]
if GENOME_RETRAINED is None:
    usual = default_config(ROOT / "config", config["data"])["genome"]["training"]
    GENOME_RETRAINED = [] if GENOME_TRAINING == usual else ["context", *GENOME_SHORT]
TRAIN_ENV = str(ROOT / "envs/train.yaml")


def genome_test_files():
    own = GENOME_TEST if GENOME_TEST["genome"] else GENOME_TRAINING
    return {
        name: data_file(own[name] or GENOME_TRAINING[name]) for name in ("genome", "annotation")
    }


def genome_example_files():
    files = {name: data_file(GENOME_TRAINING[name]) for name in ("genome", "annotation")}
    if GENOME_TEST["genome"]:
        files |= {f"test_{name}": file for name, file in genome_test_files().items()}
    return files | (GENOME_PUBLIC if GENOME_TRAINING["public_sets"] else {})


def genome_model_files():
    """The models to test. One that this run trains never goes by a shipped model's name."""
    shipped = {name: model_file(name) for name in GENOME_SHIPPED}
    return shipped | {
        f"{name}, retrained": f"{RESULTS}/genome/models/{name}.npz" for name in GENOME_RETRAINED
    }


def genome_training_env(wildcards):
    return PYTHON_ENV if wildcards.model in GENOME_SHORT else TRAIN_ENV


def genome_hs3d_to_avoid(wildcards):
    short = wildcards.model in GENOME_SHORT
    return GENOME_HS3D if short and GENOME_TRAINING["public_sets"] else {}
