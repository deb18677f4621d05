# The donor-site study (Meher et al. 2014).


include: "inputs/donors.smk"


rule donors_sites:
    input:
        **donors_files(),
    output:
        sites=f"{WORK}/donors/sites.npz",
    log:
        f"{LOGS}/donors/sites.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=lambda wildcards, input: int(1000 + 20 * input.size_mb),
        runtime=60,
    params:
        **tracked("donors/sites", sites=DONORS["sites"], test=DONORS["test"], seed=config["seed"]),
    script:
        "../scripts/donors/sites.py"


rule donors_description:
    input:
        sites=rules.donors_sites.output.sites,
    output:
        **donors_tables("counts", "base_shares", "associations", "similarity"),
    log:
        f"{LOGS}/donors/description.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **tracked(
            "donors/description",
            window=DONORS["window"],
            heat_map_window=DONORS["heat_map_window"],
            design=DONORS_DESIGN,
        ),
    script:
        "../scripts/donors/description.py"


rule donors_windows:
    input:
        sites=rules.donors_sites.output.sites,
    output:
        **donors_tables("areas", "curves", prefix="window_"),
    log:
        f"{LOGS}/donors/windows.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **tracked("donors/windows", windows=DONORS_WINDOWS, design=DONORS_DESIGN),
    script:
        "../scripts/donors/windows.py"


rule donors_thresholds:
    input:
        sites=rules.donors_sites.output.sites,
    output:
        **donors_tables("thresholds"),
    log:
        f"{LOGS}/donors/thresholds.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **tracked(
            "donors/thresholds",
            window=DONORS["window"],
            windows=DONORS_WINDOWS,
            ratios=DONORS["ratios"],
            rounding=DONORS["round_false_to"],
            share=DONORS["threshold_share"],
            design=DONORS_DESIGN,
        ),
    script:
        "../scripts/donors/thresholds.py"


rule donors_ratios:
    input:
        sites=rules.donors_sites.output.sites,
        scores=DONORS_SCORES,
    output:
        **donors_tables("areas", "curves", "sizes", prefix="{copies}_"),
    log:
        f"{LOGS}/donors/ratios_{{copies}}.log",
    wildcard_constraints:
        copies="unique|redundant",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        **tracked(
            "donors/ratios",
            ratios=DONORS["ratios"],
            rounding=DONORS["round_false_to"],
            field=DONORS_FIELD,
            design=DONORS_DESIGN,
        ),
    script:
        "../scripts/donors/ratios.py"


rule donors_test:
    input:
        sites=rules.donors_sites.output.sites,
        scores=DONORS_SCORES,
    output:
        **donors_tables("areas", "curves", prefix="test_"),
    log:
        f"{LOGS}/donors/test.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        **tracked("donors/test_set", field=DONORS_FIELD, design=DONORS_DESIGN),
    script:
        "../scripts/donors/test_set.py"


rule donors_genes:
    input:
        sites=rules.donors_sites.output.sites,
        scores=DONORS_SCORES,
        tables=source("maxentscan") if DONORS["pretrained"] else [],
    output:
        **donors_tables("gene_areas"),
    log:
        f"{LOGS}/donors/genes.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        **tracked(
            "donors/genes",
            ratio=DONORS["gene_folds_ratio"],
            field=DONORS_FIELD,
            design=DONORS_DESIGN,
        ),
    script:
        "../scripts/donors/genes.py"


rule donors_report:
    input:
        tables=[
            *rules.donors_description.output,
            *rules.donors_windows.output,
            *rules.donors_thresholds.output,
            *expand(rules.donors_ratios.output, copies=["unique", "redundant"]),
            *(rules.donors_test.output if DONORS["test"]["source"] != "none" else []),
            *rules.donors_genes.output,
        ],
        published=project_file("resources/published/donors.tsv"),
    output:
        **section_outputs("donors", comparison=DONORS_AS_PUBLISHED),
    log:
        f"{LOGS}/donors/report.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **tracked("donors/report", settings=DONORS, demo=DEMO),
    script:
        "../scripts/donors/report.py"
