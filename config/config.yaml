# The papers' experiments, on downloaded data. config/README.md explains how to change them.

# `downloaded`, or `bundled` for the demo, which adds config/bundled.yaml to these settings.
data: downloaded
# The studies that the report holds.
studies: [donors, boundaries, factors, genome, variants]
# Seeds every random choice.
seed: 1
# A folder that serves the downloads under their file names. SPLICEWISE_MIRROR does the same.
mirror: null
# BLAST, CD-HIT and MMseqs2: `auto` takes them from PATH if they are there, and otherwise from
# envs/tools.yaml; `conda` always takes that environment.
tools: auto
