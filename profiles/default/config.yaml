# Snakemake reads this profile by itself.
keep-going: true # a failed download or job blocks only the study that needs it
rerun-incomplete: true # what a killed run left half-written is made again
# The default, but the first releases of Snakemake 9 miss a changed setting unless it is named.
rerun-triggers: [mtime, params, input, code, software-env]
