"""Site models: their interface (`base`), their `registry`, and a folder for each architecture."""
