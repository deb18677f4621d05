# Reproduce three papers on splicing, and test Splicewise's own models. See docs/workflow.md.

from snakemake.utils import min_version

min_version("9.0")


include: "rules/common.smk"
include: "rules/data.smk"


for study in config["studies"]:

    include: f"rules/{study}.smk"


if "factors" in config["studies"]:

    include: "rules/factors_shipped.smk"


if "genome" in config["studies"] and not DEMO:

    include: "rules/genome_shipped.smk"


include: "rules/scan.smk"
include: "rules/cohort.smk"
include: "rules/sweep.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.input,
        rules.report.output,
