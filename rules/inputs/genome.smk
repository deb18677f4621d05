# The settings of the genome study, and the files that they mean.

GENOME = config["genome"]
GENOME_MODELS = f"{RESULTS}/genome/models"
GENOME_SHORT = ["sae", "maxent", "mdd", "mm1", "wmm"]
GENOME_KINDS = ["true_donors", "false_donors", "true_acceptors", "false_acceptors"]
GENOME_HS3D = {f"hs3d_{kind}": source(f"hs3d_{kind}") for kind in GENOME_KINDS}
GENOME_TRAINING, GENOME_TEST = GENOME["training"], GENOME["test"]


def genome_model_files(names):
    return {name: f"{GENOME_MODELS}/{name}.npz" for name in names}


def genome_example_files():
    files = {name: data_file(GENOME_TRAINING[name]) for name in ("genome", "annotation")}
    if GENOME_TEST["genome"]:
        files["test_genome"] = data_file(GENOME_TEST["genome"])
        files["test_annotation"] = data_file(
            GENOME_TEST["annotation"] or GENOME_TRAINING["annotation"]
        )
    if GENOME_TRAINING["public_sets"]:
        names = ["genie", *GENOME_HS3D, *(f"windows_{kind}" for kind in GENOME_KINDS)]
        files |= {name: source(name) for name in names}
    return files
