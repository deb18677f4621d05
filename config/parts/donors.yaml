# The donor-site study (Meher et al. 2014). docs/donor-study.md explains it.
donors:
  sites:
    # hs3d, as in the paper; or your own data: genome or fasta, with the settings below.
    source: hs3d
    # For genome: annotated sites are true, and a sample of the other GT and AG in genes false.
    genome: null
    annotation: null # GTF, GFF3 or BED12
    most_false: 90000
    # For fasta: a record for each site, named after its gene. Acceptors may be left out.
    true_donors: null
    false_donors: null
    true_acceptors: null
    false_acceptors: null
    junction: 70 # bases of each record before the cut
  test:
    # genie stands in for the paper's DGSplicer set; held_out sets aside `share` of the genes.
    source: genie
    share: 0.25
  # Also compare with MaxEntScan's pretrained human models, as the paper did.
  pretrained: true
  # Windows are [exon bases, intron bases]. As in the paper, the GT is not counted.
  window: [3, 6]
  other_windows: [[3, 4], [2, 6], [3, 7], [4, 7]]
  heat_map_window: [10, 10]
  # False sites for each true one. Except at 1, their number is rounded as in the paper, unless
  # that would change it by over 5%.
  ratios: [1, 2.5, 5, 7.5]
  round_false_to: 1000
  # Each experiment is repeated with this many random draws of the false sites.
  draws: 10
  folds: 10
  # The share of the data on which SAE's threshold is estimated.
  threshold_share: 0.6
  # The fewest true sites in a leaf of the MDD tree.
  mdd_min_leaf: 175
  # False sites for each true one when folds are grouped by gene.
  gene_folds_ratio: 5
