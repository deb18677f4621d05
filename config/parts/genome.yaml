genome:
  # What the site models learn from. For another species, give its files and turn public_sets off.
  training:
    genome: chrX
    annotation: resources/gencode/gencode_v37_sites.tsv.gz # or GTF, GFF3, BED12
    public_sets: true # add the human sites of GENIE, HS3D and the 602-nt windows
    max_megabases: 100 # genes are sampled if they span more
  test:
    genome: chr20 # null tests on held-out training genes
    annotation: null # null takes the training annotation
    held_out: 0.25 # the share of sites held out when there is no test genome
    maxentscan: true # compare with MaxEntScan's tables
  hs3d_folds: 5 # gene-wise folds of HS3D's 140-nt task; 0 skips it
  # For `snakemake scan`, which writes results/scan/sites.FORMAT.gz.
  scan:
    genome: null # your FASTA file
    model: context # a shipped model or a model file
    format: tsv # tsv, bed, gff3 or spsc
    min_score: null # null takes the model's cut-offs
    pieces: 8 # jobs; the result does not depend on their number
