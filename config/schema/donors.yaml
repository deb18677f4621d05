description: The donor-site study (Meher et al. 2014).
type: object
additionalProperties: false
$defs:
  window:
    description: Exon bases and intron bases, without the GT.
    type: array
    items: { type: integer, minimum: 1, maximum: 15 }
    minItems: 2
    maxItems: 2
properties:
  sites:
    description: The true and false sites that the study runs on.
    type: object
    additionalProperties: false
    properties:
      source:
        description: HS3D, a genome with its annotation, or FASTA files of sites.
        enum: [hs3d, genome, fasta]
      genome:
        description: For source genome, a FASTA file.
        type: [string, "null"]
      annotation:
        description: For source genome, its genes as GTF, GFF3 or BED12.
        type: [string, "null"]
      most_false:
        description: For source genome, the most false sites of each kind to sample.
        type: integer
        minimum: 100
        maximum: 20000000
      true_donors:
        description: For source fasta, a record for each real donor, named after its gene.
        type: [string, "null"]
      false_donors:
        description: For source fasta, a record for each GT that is no donor.
        type: [string, "null"]
      true_acceptors:
        description: For source fasta, a record for each real acceptor. Optional.
        type: [string, "null"]
      false_acceptors:
        description: For source fasta, a record for each AG that is no acceptor. Optional.
        type: [string, "null"]
      junction:
        description: For source fasta, the number of bases before the cut in each record.
        type: integer
        minimum: 3
        maximum: 1000000
  test:
    description: The independent donors of Table 4 and Figure 6.
    type: object
    additionalProperties: false
    properties:
      source:
        description: GENIE's human genes, genes held out of the study's own sites, or no test.
        enum: [genie, held_out, none]
      share:
        description: For source held_out, the share of the genes to set aside.
        type: number
        minimum: 0.05
        maximum: 0.9
  pretrained:
    description: Whether to download MaxEntScan's human models and compare with them too.
    type: boolean
  window:
    description: SAE's window in the comparisons, as exon and intron bases without the GT.
    $ref: "#/$defs/window"
  other_windows:
    description: The windows that Table 1 and Figure 3 compare with it.
    type: array
    items: { $ref: "#/$defs/window" }
    maxItems: 20
  heat_map_window:
    description: The positions of Figure 1, as exon and intron bases without the GT.
    $ref: "#/$defs/window"
  ratios:
    description: False sites for each true one.
    type: array
    items: { type: number, minimum: 0.1, maximum: 1000 }
    minItems: 1
    maxItems: 8
    uniqueItems: true
  round_false_to:
    description: Except at ratio 1, false sites are rounded to a multiple of this that lies within 5%.
    type: integer
    minimum: 1
    maximum: 100000
  draws:
    description: How often each experiment is repeated with new false sites and folds.
    type: integer
    minimum: 1
    maximum: 1000
  folds:
    description: The folds of each cross-validation.
    type: integer
    minimum: 2
    maximum: 100
  threshold_share:
    description: The share of the data on which SAE's threshold is estimated.
    type: number
    minimum: 0.05
    maximum: 1
  mdd_min_leaf:
    description: The fewest true sites in a leaf of the MDD tree.
    type: integer
    minimum: 10
    maximum: 1000000
  gene_folds_ratio:
    description: False sites for each true one when folds are grouped by gene.
    type: number
    minimum: 0.1
    maximum: 1000
