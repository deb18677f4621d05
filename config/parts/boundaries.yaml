# Exon boundaries (Thanaraj and Robinson 2000)
boundaries:
  # Whole genes: GENIE's archive, or your FASTA file with an annotation (GTF, GFF3 or BED12).
  genes: genie
  annotation: null
  # Real sites for the trees, as HS3D archives. With null they are taken from the genes.
  donors: hs3d_true_donors
  acceptors: hs3d_true_acceptors
  # Genes are dealt into folds. One fold tests the trees; each in turn tests the exon finder.
  folds: 4
  tree:
    smallest_node: 16 # sites, as in the paper
    shrinkage: 48 # sites' worth of pull on a node's share of real sites, towards its parent's
    pooling: 100 # the same for a pair of bases, towards what its two bases predict
    penalty: 0.5 # taken from a split's G statistic for each value that it chooses among
  finder:
    prior: 0.02 # the share of candidates expected to be exons
    overlap: 10 # report an exon that up to this many better ones overlap
  # Rebuild the shipped tree and finder from human data, and test the shipped models on chr20.
  shipped_models: true
