"""What a variant does to a transcript. The steps, from file to row:

inputs, symbolic          a VCF, a list or a sheet becomes a table of alleles
names, sheets             finding the names in the last two, with `sheet_columns`
edits, excerpts           every spelling of an allele becomes one edit of the genome
layout                    the transcripts that it touches, as cuts counted from the edit
haplotypes, screen        the sequence with and without it, if cheaper looks find that worthwhile
changes, opinions         the sites on both, and the largest loss and gain
evidence, score           what those mean for each transcript: one score, and a verdict
chains, consequence       the likeliest exons with the edit, and how they differ from the old
notation, wording         HGVS names, and the sentence
scorer, outcomes          all of that for a batch of alleles
table, details, vep       the batch as columns
audit, output, run        the rows, checked and written
shortlist, card, report   the likeliest rows, for a terminal or as a web page
scene, picture, canvas    what there is to draw of a row, and its drawing

Apart from these, `sequences` and `copies` compare a sequence with a copy that has any edits.
"""
