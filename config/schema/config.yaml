# The general settings. Each study's section has its own file in this folder.
type: object
additionalProperties: false
required: [data, studies, seed, mirror, tools]
$defs:
  name:
    description: A name of letters, digits, dots, dashes and underscores.
    pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$"
properties:
  name:
    description: The folder of results/runs/ that keeps this run.
    type: [string, "null"]
    $ref: "#/$defs/name"
  compare:
    description: The names of the two runs that `snakemake compare` shows.
    type: [array, "null"]
    items: { type: string, $ref: "#/$defs/name" }
    minItems: 2
    maxItems: 2
    uniqueItems: true
  data:
    description: The papers' data, or the demo's.
    enum: [downloaded, bundled]
  studies:
    description: The studies that the report holds.
    type: array
    minItems: 1
    uniqueItems: true
    items:
      enum: [donors, boundaries, factors, genome, variants]
  seed:
    description: Seeds every random choice.
    type: integer
    minimum: 0
    maximum: 2000000000
  mirror:
    description: A folder that serves the downloads under their file names.
    type: [string, "null"]
    minLength: 1
  tools:
    description: Where BLAST, CD-HIT and MMseqs2 come from.
    enum: [auto, conda]
  cohort: { $ref: cohort.yaml }
  donors: { $ref: donors.yaml }
  boundaries: { $ref: boundaries.yaml }
  factors: { $ref: factors.yaml }
  genome: { $ref: genome.yaml }
  variants: { $ref: variants.yaml }
