# The settings of the factors study, and the files that they mean.

FACTORS = config["factors"]
FACTORS_WORK = f"{WORK}/factors"
FACTORS_STORE = os.path.expanduser(FACTORS["store"])
FACTORS_SPECIES = {name: file for name, file in FACTORS["other_species"]["tables"].items() if file}
FACTORS_SPLIT = {"folds": FACTORS["folds"], "seed": config["seed"]}


def factors_optional(setting):
    return data_file(setting) if setting else []


def factors_database():
    """The PSI-BLAST database (None for the proteome), and the file that changes when it does."""
    if FACTORS["pssm"]["database"] == "proteome":
        return None, []
    path = data_file(FACTORS["pssm"]["database"])
    indexes = [f"{path}.{suffix}" for suffix in ("pal", "pin")]
    return path, next(filter(os.path.exists, [path, *indexes]), path)
