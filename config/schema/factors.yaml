description: The splicing-factor study (Hsu et al. 2011).
type: object
additionalProperties: false
$defs:
  identity:
    description: A sequence identity as a fraction, such as 0.3 for 30%.
    type: number
    minimum: 0.2
    exclusiveMaximum: 1
  sample:
    description: The most proteins to take of this set; null takes all.
    type: [integer, "null"]
    minimum: 2
    maximum: 10000000
  labels:
    description: The UniProt keywords or GO terms that sort proteins into sets.
    type: object
    additionalProperties: false
    properties:
      splicing:
        description: Any of these marks a splicing factor.
        type: array
        items: { type: string, minLength: 1 }
        minItems: 1
      rna_binding:
        description: Any of these keeps a protein out of the negatives.
        type: array
        items: { type: string, minLength: 1 }
properties:
  proteins:
    description: The human proteins, as a tab-separated UniProt export.
    type: string
    minLength: 1
  literature:
    description: The training factors, as Seiler et al.'s Table S1 or one name on each line.
    type: [string, "null"]
  domain_names:
    description: InterPro's entry.list.
    type: [string, "null"]
  labels:
    $ref: "#/$defs/labels"
  sample:
    description: Limits on the size of each set, for a quick run.
    type: object
    additionalProperties: false
    properties:
      training: { $ref: "#/$defs/sample" }
      independent: { $ref: "#/$defs/sample" }
      negative: { $ref: "#/$defs/sample" }
      rna_binding: { $ref: "#/$defs/sample" }
  other_species:
    description: The test on other species.
    type: object
    additionalProperties: false
    properties:
      tables:
        description: A UniProt export for each species; null leaves one out.
        type: object
        propertyNames:
          pattern: "^(?!(human|train|test|redundant|rna_binding)$)[A-Za-z][A-Za-z0-9_]*$"
        additionalProperties:
          description: A tab-separated UniProt export.
          type: [string, "null"]
      labels:
        $ref: "#/$defs/labels"
      negatives:
        $ref: "#/$defs/sample"
  sensitivity:
    description: The sensitivity of the MMseqs2 search of the proteome.
    type: number
    minimum: 1
    maximum: 7.5
  redundancy:
    description: The removal of similar proteins from each set.
    type: object
    additionalProperties: false
    properties:
      identity:
        $ref: "#/$defs/identity"
      table_identities:
        description: The identities that Table 1 lists.
        type: array
        items: { $ref: "#/$defs/identity" }
        uniqueItems: true
      cd_hit_from:
        description: The lowest identity at which cd-hit itself runs.
        type: number
        minimum: 0.4
        maximum: 1
      below:
        description: What clusters at lower identities.
        enum: [rule, psi-cd-hit]
  pssm:
    description: PSI-BLAST.
    type: object
    additionalProperties: false
    properties:
      database:
        description: proteome, swissprot, uniref50, a FASTA file or a BLAST database's prefix.
        type: string
        minLength: 1
      prefilter:
        description: Whether each protein is searched against its likely homologues only.
        type: boolean
      iterations:
        description: As psiblast's -num_iterations.
        type: integer
        minimum: 2
        maximum: 10
      inclusion:
        description: As psiblast's -inclusion_ethresh.
        type: number
        exclusiveMinimum: 0
        maximum: 1
      chunks:
        description: The number of jobs that the PSSMs are spread over.
        type: integer
        minimum: 1
        maximum: 2000
  selection:
    description: The choice of dipeptides and domains, which is made within each fold.
    type: object
    additionalProperties: false
    properties:
      dipeptide_p_value:
        description: The hypergeometric P-value below which a dipeptide is significant.
        type: number
        exclusiveMinimum: 0
        maximum: 1
      domain_min_factors:
        description: The fewest training factors that a domain must occur in.
        type: integer
        minimum: 1
        maximum: 1000
  folds:
    description: The folds of cross-validation.
    type: integer
    minimum: 3
    maximum: 10
  grid:
    description: The settings that the paper's SVMs are tuned over.
    type: object
    additionalProperties: false
    properties:
      costs:
        description: Values of C.
        type: array
        items: { type: number, minimum: 0.00001, maximum: 100000 }
        minItems: 1
        uniqueItems: true
      gammas:
        description: Values of gamma, times the number of features.
        type: array
        items: { type: number, minimum: 0.00001, maximum: 1000 }
        minItems: 1
        uniqueItems: true
  esm:
    description: Models on ESM-2 embeddings.
    type: object
    additionalProperties: false
    properties:
      enabled:
        description: Whether to build them, which needs PyTorch.
        type: boolean
      blend_negatives:
        description: The independent negatives that are embedded to test the blend; null takes all.
        type: [integer, "null"]
        minimum: 2
      model:
        description: An ESM-2 model's Hugging Face name, with @REVISION to pin it, or its folder.
        type: string
        minLength: 1
  store:
    description: The folder that keeps searches, PSSMs and embeddings between runs.
    type: string
    minLength: 1
