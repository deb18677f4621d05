# Everything that Splicewise downloads.
#
#   file         its name in the download folder, and in a mirror
#   sha256       of the file or, with `members`, of the archive's matching members joined in name
#                order, because the same content can be packed in many ways
#   md5, bases   of the first `bases` bases of a chromosome, in upper case
#   starts_with  for live data, which has no digest: how the text must begin
#   paged        fetched page by page from UniProt's service
#   fewest_rows  for a live table: a shorter one is only a part of it

hs3d_true_donors:
  file: EI_true.zip
  url: https://raw.githubusercontent.com/Alishba-Siddique/splice-site-predictor/afb1ed98f4f75e6daa63a7292eb83477c4c55ec8/notebooks/data/HS3D/EI_true.zip
  members: '(^|/)EI_true\.seq$'
  sha256: 7c2492b34916396071a8b0b978f3a93a80692e181fd62f736e0469ce541662b3
  credit: &hs3d HS3D (Pollastro and Rampone 2002); no licence stated
hs3d_false_donors:
  file: EI_false_1.zip
  url: https://raw.githubusercontent.com/Alishba-Siddique/splice-site-predictor/afb1ed98f4f75e6daa63a7292eb83477c4c55ec8/notebooks/data/HS3D/EI_false_1.zip
  members: '(^|/)EI_false\.seq\.001$'
  sha256: d977258fb71d2cbb6e53e1740e0f8b66bf29bad17732d7096d7068d74310f66d
  credit: *hs3d
hs3d_true_acceptors:
  file: IE_true.zip
  url: https://raw.githubusercontent.com/Alishba-Siddique/splice-site-predictor/afb1ed98f4f75e6daa63a7292eb83477c4c55ec8/notebooks/data/HS3D/IE_true.zip
  members: '(^|/)IE_true\.seq$'
  sha256: a4314f9199012f0a84e1fee007160e0bbf551b6c3d83fb0d74b2506fca2f114b
  credit: *hs3d
hs3d_false_acceptors:
  file: IE_false_1.zip
  url: https://raw.githubusercontent.com/Alishba-Siddique/splice-site-predictor/afb1ed98f4f75e6daa63a7292eb83477c4c55ec8/notebooks/data/HS3D/IE_false_1.zip
  members: '(^|/)IE_false\.seq\.001$'
  sha256: ffc5d934c9d9c4e09d3563e089caf3e5144e5fe88610504f40385106b4f3df57
  credit: *hs3d

genie:
  file: genie.zip
  url: https://github.com/AdeBC/GSSR/archive/895eab0d09ae3c8b48d96d3094e3d1de4b3187a5.zip
  members: '/Training Set/[^/]+\.(TXT|txt)$'
  sha256: 81dd059d9527f19865a49974978639fadda934c7d5c6632f0a272580abf2669c
  credit: GENIE's 462 human genes (Reese, Kulp, Gentles and Ohler); offered as is

maxentscan:
  file: maxentscan.zip
  url: https://github.com/kepbod/maxentpy/archive/b5e69aadd745fcd9ee65c9dd0ff21b902a63a825.zip
  members: '/maxent/splicemodels/me[^/]*$'
  sha256: 5d8d6902306d4436a37787ebf53acef84ac22e125d78e423aeefe4cdc98c69d9
  credit: MaxEntScan's tables (Yeo and Burge 2004); the authors ask for a citation
maxentscan_scores:
  file: scored_splice_sites.txt
  url: https://raw.githubusercontent.com/jbkinney/15_splicing/75c1b3d6e11dc6adf6dbecc84dbb6d81551a1759/local/data/scored_splice_sites.txt
  sha256: 86a307c35c09463a3d98784a8da4f1260eefa196d45ec0ec4ad32e4e94e28de9
  credit: MaxEntScan's scores (Yeo and Burge 2004), as tabulated by Wong, Kinney and Krainer 2018

windows_true_donors:
  file: Donor_Train_Positive.txt
  url: https://raw.githubusercontent.com/OluwadareLab/EnsembleSplice/e04aa5aeb4035adac9ce6c65c2143c2ef7163332/ENSdatasets/homo%20sapiens/Train/Donor_Train_Positive.txt
  sha256: 766e8800174eeeff8d72a24f63ce4b647a2381360790ee7738bd6444f37ae09a
  credit: &windows EnsembleSplice's 602-nt human windows (Akpokiro, Martin and Oluwadare); no licence stated
windows_false_donors:
  file: Donor_Train_Negative.txt
  url: https://raw.githubusercontent.com/OluwadareLab/EnsembleSplice/e04aa5aeb4035adac9ce6c65c2143c2ef7163332/ENSdatasets/homo%20sapiens/Train/Donor_Train_Negative.txt
  sha256: bf4169f43e133bf8ec6ba63156b9220942c65e057d2e7222e283d01700462ae3
  credit: *windows
windows_true_acceptors:
  file: Acceptor_Train_Positive.txt
  url: https://raw.githubusercontent.com/OluwadareLab/EnsembleSplice/e04aa5aeb4035adac9ce6c65c2143c2ef7163332/ENSdatasets/homo%20sapiens/Train/Acceptor_Train_Positive.txt
  sha256: c87dcaa4801e0fe020c6f736e6c3c107415aadf82184a105a6d3c38e1d0ca564
  credit: *windows
windows_false_acceptors:
  file: Acceptor_Train_Negative.txt
  url: https://raw.githubusercontent.com/OluwadareLab/EnsembleSplice/e04aa5aeb4035adac9ce6c65c2143c2ef7163332/ENSdatasets/homo%20sapiens/Train/Acceptor_Train_Negative.txt
  sha256: 2a5fb97528df8ca3158e82824f4c3872ebe9cb30e31e155edd65b4f8b2b8ba15
  credit: *windows

chr20:
  file: chr20.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/chromosomes/chr20.fa.gz
  bases: 63025520
  md5: 0dec9660ec1efaaf33281c0d5ea2560f
  credit: &grch37 GRCh37 (Genome Reference Consortium)
chrX:
  file: chrX.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/chromosomes/chrX.fa.gz
  bases: 69999930
  md5: bdf3143e0e1b4b9de64dc022c40559bf
  credit: *grch37

arabidopsis_chr5:
  file: Arabidopsis_thaliana.TAIR10.dna.chromosome.5.fa.gz
  url: https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-57/fasta/arabidopsis_thaliana/dna/Arabidopsis_thaliana.TAIR10.dna.chromosome.5.fa.gz
  bases: 26975502
  md5: d6cb9d0b2cf3f54e5308adaa2af79e08
  credit: TAIR10 (The Arabidopsis Information Resource), by way of Ensembl Plants
arabidopsis_sites:
  file: allSS_dataset_TAIR10.txt
  url: https://raw.githubusercontent.com/kmccue/SMsplice/42ffd6602c29fa8d410c1d02d179c76ed4a53c28/allSS_datasets/allSS_dataset_TAIR10.txt
  sha256: 62b475b445e37982707b576c23823f6f7c893e59180630b3929c36b9813d18dd
  credit: The splice sites of Arabidopsis genes on TAIR10, as tabulated for SMsplice (McCue and Burge 2024)
random_exons:
  file: barcode_statistics_test_ES7_HeLa_ABC.csv.gz
  url: https://raw.githubusercontent.com/regev-lab/interpretable-splicing-model/7f4420b59589478fba52dbc22380d7c43879e197/figures/data/barcode_statistics_test_ES7_HeLa_ABC.csv.gz
  sha256: a4ea0eb4d3cdfd3e65cae394577391cfc229976d59cf0bcd0b70fbcc6a61b464
  credit: Inclusion of random exons (Liao, Sudarshan and Regev 2023)

wong:
  file: psi_9nt.txt
  url: https://raw.githubusercontent.com/jbkinney/15_splicing/75c1b3d6e11dc6adf6dbecc84dbb6d81551a1759/local/output/psi_9nt.txt
  sha256: c86059ef2d89179f04a604b5a730751c3f55fbb7e918c33593427245350f3984
  credit: Exon inclusion of all donor 9-mers (Wong, Kinney and Krainer 2018)
vexseq:
  file: HepG2_delta_PSI_CAGI_training_sided.csv
  url: https://raw.githubusercontent.com/gagneurlab/MMSplice_paper/89e9885c39604945885b462ff5b7c7f08c47f269/data/vexseq/HepG2_delta_PSI_CAGI_training_sided.csv
  sha256: c8d7d02aa5581cab4d377a864aae8aefc905d44d46d513f9b81fa971054d10da
  credit: Vex-seq, from the CAGI challenge by way of the MMSplice paper; terms unchecked
clinical:
  file: predictions.csv
  url: https://raw.githubusercontent.com/YStrauch/CI-SpliceAI__Comparison/55d966b7ac180b7ef8a30cef6208702f2901218b/predictions/joined/predictions.csv
  sha256: 2837d0d6a37843a71fdd7a2443279936fa5978a349572aedf832e02e17b5ce58
  credit: Clinical variants tested on RNA, with other tools' scores (Strauch et al. 2022, CC BY 4.0)
mfass:
  file: MFASS.info.sort.vcf
  url: https://raw.githubusercontent.com/CCICB/introme/c11f91db309c6f9aa09ccf5842872435172f01d3/AG_check/files/MFASS.info.sort.vcf
  sha256: 5afb53940a09bd9912155192711cac7cf03bad0107c485f25148f240af1c56a2
  credit: MFASS (Cheung et al. 2019), by way of Introme

grch38_genes:
  file: GCF_000001405.40_GRCh38.p14_genomic.gtf.gz
  url: https://ftp.ncbi.nlm.nih.gov/genomes/all/GCF/000/001/405/GCF_000001405.40_GRCh38.p14/GCF_000001405.40_GRCh38.p14_genomic.gtf.gz
  starts_with: "#"
  credit: NCBI's RefSeq annotation
# The stretches that the studies use have their digests in resources/gencode/grch38_regions.bed.gz.
grch38_chr1:
  file: hg38/chr1.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr1.fa.gz
  starts_with: ">"
  credit: &grch38 GRCh38 (Genome Reference Consortium)
grch38_chr2:
  file: hg38/chr2.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr2.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr3:
  file: hg38/chr3.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr3.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr4:
  file: hg38/chr4.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr4.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr5:
  file: hg38/chr5.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr5.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr6:
  file: hg38/chr6.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr6.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr7:
  file: hg38/chr7.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr7.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr8:
  file: hg38/chr8.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr8.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr9:
  file: hg38/chr9.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr9.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr10:
  file: hg38/chr10.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr10.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr11:
  file: hg38/chr11.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr11.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr12:
  file: hg38/chr12.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr12.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr13:
  file: hg38/chr13.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr13.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr14:
  file: hg38/chr14.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr14.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr15:
  file: hg38/chr15.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr15.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr16:
  file: hg38/chr16.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr16.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr17:
  file: hg38/chr17.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr17.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr18:
  file: hg38/chr18.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr18.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr19:
  file: hg38/chr19.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr19.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr21:
  file: hg38/chr21.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr21.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chr22:
  file: hg38/chr22.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chr22.fa.gz
  starts_with: ">"
  credit: *grch38
grch38_chrX:
  file: hg38/chrX.fa.gz
  url: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/chromosomes/chrX.fa.gz
  starts_with: ">"
  credit: *grch38

uniprot_human:
  file: uniprot_human.tsv.gz
  url: https://rest.uniprot.org/uniprotkb/search?query=organism_id:9606+AND+reviewed:true&format=tsv&size=500&fields=accession,id,gene_primary,keyword,go_id,xref_interpro,sequence
  paged: true
  fewest_rows: 19000
  starts_with: "Entry\t"
  credit: &uniprot UniProt (CC BY 4.0)
uniprot_mouse:
  file: uniprot_mouse.tsv.gz
  url: https://rest.uniprot.org/uniprotkb/search?query=organism_id:10090+AND+reviewed:true&format=tsv&size=500&fields=accession,id,gene_primary,keyword,go_id,xref_interpro,sequence
  paged: true
  fewest_rows: 15000
  starts_with: "Entry\t"
  credit: *uniprot
uniprot_rat:
  file: uniprot_rat.tsv.gz
  url: https://rest.uniprot.org/uniprotkb/search?query=organism_id:10116+AND+reviewed:true&format=tsv&size=500&fields=accession,id,gene_primary,keyword,go_id,xref_interpro,sequence
  paged: true
  fewest_rows: 7000
  starts_with: "Entry\t"
  credit: *uniprot
swissprot:
  file: uniprot_sprot.fasta.gz
  url: https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/uniprot_sprot.fasta.gz
  starts_with: ">"
  credit: *uniprot
uniref50:
  file: uniref50.fasta.gz
  url: https://ftp.uniprot.org/pub/databases/uniprot/uniref/uniref50/uniref50.fasta.gz
  starts_with: ">"
  credit: *uniprot
interpro_names:
  file: entry.list
  url: https://ftp.ebi.ac.uk/pub/databases/interpro/current_release/entry.list
  starts_with: "ENTRY_AC\t"
  credit: InterPro (CC0)
seiler:
  file: Seiler2018CellReports-suptab1.xlsx
  url: https://raw.githubusercontent.com/MiqG/publication_viper_splicing/e8b166b4bbc8b0c5d901083009f60680d65a27a4/support/splicing_factors/literature_suptabs/Seiler2018CellReports-suptab1.xlsx
  sha256: 40c9b303994351403932285f1fb707c9507f26e88432fb28dd3abb8a1c3aba0f
  credit: Seiler et al. 2018, Table S1, with the list of Barbosa-Morais et al. 2006
