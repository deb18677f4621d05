genome:
  training:
    genome: resources/demo/chrX_excerpt.fa.gz
    annotation: resources/demo/chrX_excerpt_sites.tsv.gz
    public_sets: false
    max_megabases: 10
  test:
    genome: null
    maxentscan: false
  hs3d_folds: 0
  scan:
    genome: resources/demo/chrX_excerpt.fa.gz
    pieces: 2
