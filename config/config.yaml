# The papers' experiments, on downloaded data. config/README.md explains how to change them.
# A list in place of a number or a window, such as `seed: [1, 2, 3]`, gives a sweep.

# The run is kept in results/runs/NAME/. With null its name is `default`, or `demo` for the demo.
name: null
# The two runs that `snakemake compare` shows, such as [default, five-folds].
compare: null
# `downloaded`, or `bundled` for the demo, which adds config/bundled.yaml to these settings.
data: downloaded
# The studies that the report holds.
studies: [donors, boundaries, factors, genome, variants]
# Seeds every random choice.
seed: 1
# A folder that serves the downloads under their file names. SPLICEWISE_MIRROR does the same.
mirror: null
# BLAST, CD-HIT and MMseqs2: `auto` takes them from PATH if they are there, and otherwise from
# envs/tools.yaml; `conda` always takes that environment.
tools: auto

# For `snakemake cohort`, which scores the variants of a VCF and writes results/cohort/.
cohort:
  variants: null # your VCF or BCF file
  genome: null # its reference, as a FASTA file
  annotation: null # GTF, GFF3 or BED12
  model: null # a shipped model or a model file; null takes the default of `splicewise variants`
  format: tsv # tsv or vcf
  pieces: 8 # jobs; the result does not depend on their number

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
      rna_binding: ["GO:0003723"]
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
    # A Hugging Face name, with @REVISION to pin it, or a folder. This one is pinned already.
    model: facebook/esm2_t12_35M_UR50D
    # The negatives on which `snakemake factors_blend` tests the blend; null takes all.
    blend_negatives: 1000
  # Searches, PSSMs and embeddings are kept here, so that nothing is computed twice.
  store: results/work/factors-store

# Training the site models, and testing them on a whole chromosome.
genome:
  # Models to train and test beside the shipped ones, such as [deep, maxent]. null trains none or,
  # if you change `training`, all but deep. deep and context need PyTorch.
  retrain: null
  # What those learn from. For another species, give its files and turn public_sets off.
  training:
    genome: chrX
    annotation: resources/gencode/gencode_v37_sites.tsv.gz # or GTF, GFF3, BED12
    public_sets: true # add the human sites of GENIE, HS3D and the 602-nt windows
    max_megabases: 100 # genes are sampled if they span more
  test:
    genome: chr20 # null tests on the genes of `training`, held out of any retraining
    annotation: null # null takes the training annotation
    held_out: 0.25 # the share of sites held out when there is no test genome
    maxentscan: true # compare with MaxEntScan's tables
  hs3d_folds: 0 # gene-wise folds of HS3D's 140-nt task, such as 5; they need PyTorch
  # For `snakemake scan`, which writes results/scan/sites.FORMAT.gz.
  scan:
    genome: null # your FASTA file
    model: context # a shipped model or a model file
    format: tsv # tsv, bed, gff3 or spsc
    min_score: null # null takes the model's cut-offs
    pieces: 8 # jobs; the result does not depend on their number

# The models against laboratory measurements of variants.
variants:
  # Laboratory measurements; docs/variant-accuracy.md gives the layout for your own files.
  donors: wong # inclusion for each donor 9-mer
  variants: vexseq # variants in and beside exons
  measured: HepG2_delta_psi # the column of `variants` with the change in inclusion
  # Shipped models or model files. The report features the first; MaxEntScan is always added.
  models: [deep, context, maxent, sae, mdd, mm1, wmm]
  labelled: true # also test on clinical variants and MFASS, which downloads GRCh38 (1 GB)
  resamples: 2000 # of exons or genes, for the intervals
