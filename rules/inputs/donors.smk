# The settings of the donors study, and the files that they mean.

DONORS = config["donors"]
DONORS_DESIGN = [config["seed"], DONORS["draws"], DONORS["folds"]]
DONORS_FIELD = {key: DONORS[key] for key in ("window", "mdd_min_leaf")}
DONORS_WINDOWS = sorted([DONORS["window"], *DONORS["other_windows"]], key=sum)
DONORS_SCORES = source("maxentscan_scores") if DONORS["pretrained"] else []
# Only HS3D's results can be set beside the paper's.
DONORS_AS_PUBLISHED = DONORS["sites"]["source"] == "hs3d" and not DEMO


def donors_files():
    """The input files that the settings call for, by the name of their setting."""
    sites = DONORS["sites"]
    donors = ["true_donors", "false_donors"]
    acceptors = ["true_acceptors", "false_acceptors"]
    needed = {
        "hs3d": [],
        "genome": ["genome", "annotation"],
        "fasta": donors + (acceptors if any(map(sites.get, acceptors)) else []),
    }[sites["source"]]
    for key in ["genome", "annotation", *donors, *acceptors]:
        if bool(sites[key]) != (key in needed):
            state = "is set, but has no effect" if sites[key] else "must name a file"
            sys.exit(f"Error: donors.sites.{key} {state} with source: {sites['source']}")
    files = {key: data_file(sites[key]) for key in needed}
    if sites["source"] == "hs3d":
        files = {key: source(f"hs3d_{key}") for key in donors + acceptors}
    if DONORS["test"]["source"] == "genie":
        files["genie"] = source("genie")
    return files


def donors_tables(*names, prefix=""):
    """Tables with a row for each draw, from which the report's are averaged."""
    return {name: f"{RESULTS}/donors/details/{prefix}{name}.tsv" for name in names}
