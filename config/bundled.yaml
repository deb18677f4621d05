# The demo: the same rules on the data in resources/demo/, with smaller experiments.

data: bundled
# The variants study needs laboratory measurements that cannot be bundled.
studies: [donors, boundaries, factors, genome]

donors:
  sites:
    source: genome
    genome: resources/demo/chrX_excerpt.fa.gz
    annotation: resources/demo/chrX_excerpt.bed.gz
    most_false: 40000
  test:
    source: held_out
  pretrained: false
  draws: 3
  folds: 5

boundaries:
  genes: resources/demo/chrX_excerpt.fa.gz
  annotation: resources/demo/chrX_excerpt_sites.tsv.gz
  donors: null
  acceptors: null
  shipped_models: false

factors:
  proteins: resources/demo/human_proteins.tsv.xz
  literature: null
  domain_names: null
  labels:
    splicing: ["GO:0008380", "GO:0000398", "GO:0005681", "GO:0071013"]
    rna_binding: ["GO:0003723"]
  sample: { training: 70, independent: 35, negative: 300, rna_binding: 25 }
  other_species:
    tables: { mouse: null, rat: null }
  pssm:
    chunks: 2
  selection:
    domain_min_factors: 3
  grid:
    costs: [0.5, 2]
    gammas: [0.25, 1]
  store: results/demo/work/factors-store

genome:
  training:
    genome: resources/demo/chrX_excerpt.fa.gz
    annotation: resources/demo/chrX_excerpt_sites.tsv.gz
    public_sets: false
    max_megabases: 20
  test:
    genome: null
    maxentscan: false
  hs3d_folds: 0
  scan:
    genome: resources/demo/chrX_excerpt.fa.gz
    pieces: 2
