boundaries:
  genes: resources/demo/chrX_excerpt.fa.gz
  annotation: resources/demo/chrX_excerpt_sites.tsv.gz
  donors: null
  acceptors: null
  shipped_models: false
