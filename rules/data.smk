# Downloads. They run where Snakemake does, because cluster nodes often have no network.

import re

SOURCES_BY_FILE = {entry.file: entry for entry in all_sources().values()}


rule download:
    output:
        f"{DOWNLOADS}/{{file}}",
    log:
        f"{DOWNLOADS}/logs/{{file}}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, SOURCES_BY_FILE)),
    localrule: True
    conda:
        PYTHON_ENV
    params:
        name=lambda wildcards: SOURCES_BY_FILE[wildcards.file].name,
        # What pins the content: a new address for the same digest fetches nothing.
        content=lambda wildcards: SOURCES_BY_FILE[wildcards.file].identity,
    script:
        "../scripts/data/download.py"
