# The default model of `splicewise factors`, and its blend with ESM-2. They learn from the factor
# study's split, but the report does not need them. See docs/factors.md.

FACTORS_SHIPPED = f"{RESULTS}/factors/shipped"


rule factors_family:
    """Fit and test the family model."""
    input:
        proteins=rules.factors_redundancy.output.proteins,
        hits=rules.factors_search.output.hits,
        human=rules.factors_sets.input.human,
    output:
        model=f"{FACTORS_SHIPPED}/factors_family.npz",
        accuracy=f"{FACTORS_SHIPPED}/family.tsv",
        test=f"{FACTORS_WORK}/family_test.tsv",
        related=f"{FACTORS_WORK}/family_related.tsv",
    log:
        f"{LOGS}/factors/family.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **tracked("factors/family", **FACTORS_SPLIT, identity=FACTORS["redundancy"]["identity"]),
    script:
        "../scripts/factors/family.py"


rule factors_blend:
    """Fit the SVM for RNA-binding proteins on ESM-2, and test the blend that it is part of."""
    input:
        family=rules.factors_family.output.model,
        test=rules.factors_family.output.test,
        related=rules.factors_family.output.related,
        esm=project_file("src/splicewise/assets/models/factors_esm.npz"),
    output:
        model=f"{FACTORS_SHIPPED}/factors_esm_binding.npz",
        accuracy=f"{FACTORS_SHIPPED}/blend.tsv",
    log:
        f"{LOGS}/factors/blend.log",
    conda:
        str(ROOT / "envs/esm.yaml")
    threads: 8
    resources:
        mem_mb=4000,
        runtime=600,
    params:
        **tracked(
            "factors/blend",
            **FACTORS_SPLIT,
            others=FACTORS["esm"]["blend_negatives"],
            store=FACTORS_STORE,
        ),
    script:
        "../scripts/factors/blend.py"
