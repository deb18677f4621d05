# The general settings. Each study's section has its own file in this folder.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [data, studies, seed, mirror, tools]
properties:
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
