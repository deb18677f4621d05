# The settings of the boundaries study, and the files that they mean.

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
