description: The genome study, which tests the site models, and the scan of your own genome.
type: object
additionalProperties: false
properties:
  retrain:
    description: Models to train and test beside the shipped ones. Null means none or, if `training` is changed, all but deep.
    type: [array, "null"]
    uniqueItems: true
    items:
      enum: [deep, context, sae, maxent, mdd, mm1, wmm]
  training:
    description: What the retrained models learn from.
    type: object
    additionalProperties: false
    properties:
      genome:
        description: A FASTA file, or the name of a source.
        type: string
        minLength: 1
      annotation:
        description: Its genes as GTF, GFF3, BED12 or a site table.
        type: string
        minLength: 1
      public_sets:
        description: Add the human sites of GENIE, HS3D and the 602-nt windows.
        type: boolean
      max_megabases:
        description: Genes are sampled if they span more, for training and for the test.
        type: integer
        minimum: 1
        maximum: 3000
  test:
    description: What the models are tested on.
    type: object
    additionalProperties: false
    properties:
      genome:
        description: A FASTA file that shares no contig with training, or null for the genes of `training`, held out of any retraining.
        type: [string, "null"]
      annotation:
        description: Its genes, or null if they are in the training annotation.
        type: [string, "null"]
      held_out:
        description: The share of sites held out when there is no test genome.
        type: number
        minimum: 0.05
        maximum: 0.5
      maxentscan:
        description: Compare with MaxEntScan's tables, which are downloaded.
        type: boolean
  hs3d_folds:
    description: Gene-wise folds of HS3D's 140-nt task; 0 skips it.
    enum: [0, 2, 3, 4, 5, 6, 7, 8, 9, 10]
  scan:
    description: The settings of `snakemake scan`.
    type: object
    additionalProperties: false
    properties:
      genome:
        description: The FASTA file to scan.
        type: [string, "null"]
      model:
        description: The name of a shipped model, or a model file.
        type: string
        minLength: 1
      format:
        description: The output format.
        enum: [tsv, bed, gff3, spsc]
      min_score:
        description: The lowest score to report, or null for the model's cut-offs.
        type: [number, "null"]
        minimum: -1000
        maximum: 1000
      pieces:
        description: The number of jobs. Each reads the file up to the end of its piece.
        type: integer
        minimum: 1
        maximum: 256
