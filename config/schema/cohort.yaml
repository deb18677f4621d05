description: The settings of `snakemake cohort`.
type: object
additionalProperties: false
properties:
  variants:
    description: The VCF or BCF file to score.
    type: [string, "null"]
  genome:
    description: Its reference genome, as a FASTA file or the name of a source.
    type: [string, "null"]
  annotation:
    description: The genes, as GTF, GFF3 or BED12.
    type: [string, "null"]
  model:
    description: A shipped model's name or a model file; null takes the command's default.
    type: [string, "null"]
  format:
    description: A table, or the VCF with INFO fields.
    enum: [tsv, vcf]
  pieces:
    description: The number of jobs.
    type: integer
    minimum: 1
    maximum: 1000
