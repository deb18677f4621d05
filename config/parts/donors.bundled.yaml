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
