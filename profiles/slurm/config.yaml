# snakemake --profile profiles/slurm --use-conda
# Needs snakemake-executor-plugin-slurm, and this folder on a disk that the nodes share.
executor: slurm
jobs: 100
cores: 800 # in all; each job asks for its rule's threads
local-cores: 2 # downloads and the report run where Snakemake does
latency-wait: 60
default-resources:
  mem_mb: 2000
  runtime: 30
  # slurm_account: my-account
  # slurm_partition: my-partition
