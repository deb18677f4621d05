type: object
additionalProperties: false
required: [genes, annotation, donors, acceptors, folds, tree, finder, shipped_models]
properties:
  genes:
    description: Whole genes, as GENIE's archive or as a FASTA file that `annotation` describes.
    type: string
    minLength: 1
  annotation:
    description: GTF, GFF3, BED12 or a table of sites (.tsv) for `genes`; null for GENIE.
    type: [string, "null"]
    minLength: 1
  donors:
    description: An HS3D archive of real donors; null takes the donors of the genes.
    type: [string, "null"]
    minLength: 1
  acceptors:
    description: An HS3D archive of real acceptors; null takes the acceptors of the genes.
    type: [string, "null"]
    minLength: 1
  folds:
    description: Folds of genes. One tests the trees, and each in turn tests the exon finder.
    type: integer
    minimum: 2
    maximum: 20
  tree:
    description: How trees are grown.
    type: object
    additionalProperties: false
    required: [smallest_node, shrinkage, pooling, penalty]
    properties:
      smallest_node:
        description: No split leaves fewer sites than this on a side.
        type: integer
        minimum: 1
        maximum: 10000
      shrinkage:
        description: Sites' worth of pull on a node's share of real sites, towards its parent's.
        type: number
        minimum: 0
        maximum: 10000
      pooling:
        description: Sites' worth of pull on a pair's share, towards what its two bases predict.
        type: number
        minimum: 0
        maximum: 10000
      penalty:
        description: Taken from a split's G statistic for each value that it chooses among.
        type: number
        minimum: 0
        maximum: 10
  finder:
    description: The options of the MZEF-style exon finder.
    type: object
    additionalProperties: false
    required: [prior, overlap]
    properties:
      prior:
        description: The share of candidates expected to be exons.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
      overlap:
        description: An exon is reported if at most this many better ones overlap it.
        type: integer
        minimum: 0
        maximum: 1000
  shipped_models:
    description: Rebuild the shipped tree and finder, and test the shipped models on chr20.
    type: boolean
