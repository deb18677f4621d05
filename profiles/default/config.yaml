# Snakemake reads this profile by itself.
keep-going: true # a failed download or job blocks only the study that needs it
rerun-incomplete: true # what a killed run left half-written is made again
