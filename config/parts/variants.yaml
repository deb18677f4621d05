variants:
  # Laboratory measurements; docs/variant-accuracy.md gives the layout for your own files.
  donors: wong # inclusion for each donor 9-mer
  variants: vexseq # variants in and beside exons
  measured: HepG2_delta_psi # the column of `variants` with the change in inclusion
  # Shipped models or model files. The report features the first; MaxEntScan is always added.
  models: [context, maxent, sae, mdd, mm1, wmm]
  resamples: 2000 # of exons, for the intervals
