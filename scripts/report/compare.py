import sys
from pathlib import Path

from splicewise_studies.report.compare import compare_runs, describe, write_comparison
from splicewise_studies.workflow.job import job

with job(snakemake, quiet=False, reusable=False):
    runs, names = Path(snakemake.input[0]).parents[2], snakemake.params.names
    comparison = compare_runs(runs / names[0], runs / names[1])
    write_comparison(comparison, snakemake.output.page, snakemake.output.table)
    print(describe(comparison), file=sys.stderr)
