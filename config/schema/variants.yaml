type: object
additionalProperties: false
required: [donors, variants, measured, models, resamples]
properties:
  donors:
    description: Measured inclusion of donor 9-mers, as a source's name or a tab-separated file.
    type: string
    minLength: 1
  variants:
    description: Measured effects of variants, as a source's name or a CSV file in Vex-seq's layout.
    type: string
    minLength: 1
  measured:
    description: The column of the variants file that holds the change in inclusion.
    type: string
    minLength: 1
  models:
    description: Shipped models or model files to test beside MaxEntScan, the featured one first.
    type: array
    minItems: 1
    uniqueItems: true
    items:
      description: A shipped model's name or a model file; not maxentscan, which is always tested.
      type: string
      minLength: 1
      not: { const: maxentscan }
  labelled:
    description: Whether to test the first model on the clinical variants and MFASS, on GRCh38.
    type: boolean
  resamples:
    description: How often exons or genes are resampled for the intervals.
    type: integer
    minimum: 100
    maximum: 100000
