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
