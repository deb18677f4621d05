# The splicing-factor study (Hsu et al. 2011). A file is a source's name or a path.
factors:
  # The human proteins, as a UniProt export with the columns Entry and Sequence, and Keywords or
  # Gene Ontology IDs. Gene Names (primary), and InterPro or Pfam, are used if they are there.
  proteins: uniprot_human
  # The training factors: `seiler`, or text with an accession or gene symbol on each line. With
  # null, the annotated factors are split in the paper's proportion.
  literature: seiler
  # InterPro's entry.list, or null to leave domains unnamed.
  domain_names: interpro_names
  # The keywords or GO terms of the other factors, and of proteins that may not be negatives.
  labels:
    splicing: [mRNA splicing, Spliceosome]
    rna_binding: [RNA-binding]
  # The most proteins to take of each set; null takes all.
  sample: { training: null, independent: null, negative: null, rna_binding: null }
  other_species:
    # Exports to test on, by species. Set one to null to leave it out.
    tables: { mouse: uniprot_mouse, rat: uniprot_rat }
    labels:
      splicing: ["GO:0008380", "GO:0000398", "GO:0005681", "GO:0071013"]
      rna_binding: ["GO:0003723", RNA-binding]
    # Negatives to sample from each species.
    negatives: 250
  # MMseqs2's sensitivity, from 1 (fast) to 7.5.
  sensitivity: 5.7
  redundancy:
    # The study goes on with the proteins that are left at this identity.
    identity: 0.3
    table_identities: [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3]
    # cd-hit runs from this identity upwards. It is very slow below 0.6, and stops at 0.4.
    cd_hit_from: 0.6
    # Below that: `rule` (CD-HIT's rule on the MMseqs2 search) or `psi-cd-hit`.
    below: rule
  pssm:
    # `proteome`, `swissprot`, `uniref50`, a FASTA file, or a BLAST database such as /data/nr.
    database: proteome
    # With false, PSI-BLAST searches the whole database for every protein.
    prefilter: true
    iterations: 3
    # The E-value up to which a hit enters the matrix.
    inclusion: 0.002
    # The jobs that the PSSMs are spread over.
    chunks: 16
  selection:
    dipeptide_p_value: 0.05
    # The paper's "more than five".
    domain_min_factors: 6
  folds: 5
  # The SVMs' grid. Each gamma is divided by the number of features, which are standardised.
  grid:
    costs: [0.125, 0.5, 2, 8]
    gammas: [0.0625, 0.25, 1]
  esm:
    # Adds models on ESM-2 embeddings, which need PyTorch (envs/esm.yaml).
    enabled: false
    # A Hugging Face name, or a folder.
    model: facebook/esm2_t12_35M_UR50D
  # Searches, PSSMs and embeddings are kept here, so that nothing is computed twice.
  store: results/work/factors-store
