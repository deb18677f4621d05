"""What the Snakefile and the rules' scripts share.

Snakemake imports these modules before any environment exists, so they use only the standard
library and Snakemake's own dependencies.
"""
