# What each shipped site model learns from.

REBUILT = f"{RESULTS}/genome/rebuilt"
REBUILT_WORK = f"{WORK}/genome/rebuilt"
REBUILT_MODELS = [*GENOME_NETWORKS, "arabidopsis", *GENOME_SHORT]
REBUILT_STEPS = {"deep": 40_000, "arabidopsis": 5_000}
REBUILT_ABOUT = {"deep": {"companion": "context"}}  # which `variants` asks for a second opinion
GRCH38 = {f"chr{name}": source(f"grch38_chr{name}") for name in [*range(1, 20), 21, 22, "X"]}
GRCH38_TABLES = {
    "sites": project_file("resources/gencode/gencode_v30_sites.tsv.gz"),
    "regions": project_file("resources/gencode/grch38_regions.bed.gz"),
}


def rebuilt_genes(part):
    """An input function for a model's `training` or `validation` examples."""

    def find(wildcards):
        human = "short" if wildcards.model in GENOME_SHORT else "human"
        name = "arabidopsis" if wildcards.model == "arabidopsis" else human
        return f"{REBUILT_WORK}/{name}.{part}.npz"

    return find


def rebuilt_extras(wildcards):
    if wildcards.model in GENOME_SHORT:
        return GENOME_HS3D
    return {"random_exons": source("random_exons")} if wildcards.model == "deep" else {}
