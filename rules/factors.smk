# The splicing-factor study (Hsu et al. 2011).


include: "inputs/factors.smk"


rule factors_sets:
    input:
        **{f"table_{name}": data_file(file) for name, file in FACTORS_SPECIES.items()},
        human=data_file(FACTORS["proteins"]),
        literature=factors_optional(FACTORS["literature"]),
    output:
        proteins=f"{FACTORS_WORK}/sets.tsv",
    log:
        f"{LOGS}/factors/sets.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        **tracked(
            "factors/sets",
            settings={key: FACTORS[key] for key in ("labels", "sample", "other_species")},
            species=list(FACTORS_SPECIES),
        ),
    script:
        "../scripts/factors/sets.py"


rule factors_search:
    input:
        proteins=rules.factors_sets.output.proteins,
    output:
        hits=f"{FACTORS_WORK}/hits.npz",
    log:
        f"{LOGS}/factors/search.log",
    conda:
        tools_env("mmseqs")
    threads: 1 if DEMO else 8
    resources:
        mem_mb=3000,
        runtime=180,
    params:
        **tracked("factors/search", sensitivity=FACTORS["sensitivity"], store=FACTORS_STORE),
    script:
        "../scripts/factors/search.py"


rule factors_redundancy:
    input:
        proteins=rules.factors_sets.output.proteins,
        hits=rules.factors_search.output.hits,
    output:
        proteins=f"{FACTORS_WORK}/proteins.tsv",
        counts=f"{FACTORS_WORK}/redundancy.tsv",
    log:
        f"{LOGS}/factors/redundancy.log",
    conda:
        tools_env(
            "cd-hit",
            *["psi-cd-hit.pl", "blastp"] * (FACTORS["redundancy"]["below"] != "rule"),
        )
    threads: 1 if DEMO else 4
    resources:
        mem_mb=3000,
        runtime=60 if FACTORS["redundancy"]["below"] == "rule" else 1440,
    params:
        **tracked("factors/redundancy", settings=FACTORS["redundancy"], store=FACTORS_STORE),
    script:
        "../scripts/factors/redundancy.py"


rule factors_prefilter:
    input:
        proteins=rules.factors_redundancy.output.proteins,
        hits=rules.factors_search.output.hits,
        database=factors_database()[1],
    output:
        folder=directory(f"{FACTORS_WORK}/database"),
    log:
        f"{LOGS}/factors/prefilter.log",
    conda:
        tools_env("mmseqs", "makeblastdb", "blastdbcmd")
    threads: 16 if factors_database()[0] else 1
    resources:
        mem_mb=16000 if factors_database()[0] else 2000,
        runtime=2880 if factors_database()[0] else 15,
    params:
        **tracked(
            "factors/database",
            database=factors_database()[0],
            prefilter=FACTORS["pssm"]["prefilter"],
            store=FACTORS_STORE,
        ),
    script:
        "../scripts/factors/database.py"


rule factors_pssm:
    input:
        proteins=rules.factors_redundancy.output.proteins,
        database=rules.factors_prefilter.output.folder,
    output:
        chunk=f"{FACTORS_WORK}/pssm/{{chunk,[0-9]+}}.npz",
    log:
        f"{LOGS}/factors/pssm_{{chunk}}.log",
    conda:
        tools_env("psiblast")
    threads: 1
    resources:
        mem_mb=8000 if factors_database()[0] else 1500,
        runtime=60 if FACTORS["pssm"]["prefilter"] and not factors_database()[0] else 1440,
    params:
        **tracked(
            "factors/pssm",
            **{key: FACTORS["pssm"][key] for key in ("iterations", "inclusion", "chunks")},
            store=FACTORS_STORE,
        ),
    script:
        "../scripts/factors/pssm.py"


FACTORS_PSSM = [f"{FACTORS_WORK}/pssm/{chunk}.npz" for chunk in range(FACTORS["pssm"]["chunks"])]


rule factors_svms:
    input:
        proteins=rules.factors_redundancy.output.proteins,
        pssm=lambda wildcards: FACTORS_PSSM if "pssm" in wildcards.features else [],
    output:
        scores=f"{FACTORS_WORK}/svms/{{features}}.npz",
    log:
        f"{LOGS}/factors/svms_{{features}}.log",
    conda:
        PYTHON_ENV
    threads: 1 if DEMO else 4
    resources:
        mem_mb=lambda wildcards, threads: 1000 + 1000 * threads,
        runtime=180,
    params:
        **tracked(
            "factors/svms", **FACTORS_SPLIT, selection=FACTORS["selection"], grid=FACTORS["grid"]
        ),
    script:
        "../scripts/factors/svms.py"


FACTORS_ESM = FACTORS["esm"]["model"] if FACTORS["esm"]["enabled"] else None


rule factors_esm:
    input:
        proteins=rules.factors_redundancy.output.proteins,
    output:
        embeddings=f"{FACTORS_WORK}/esm.npz",
    log:
        f"{LOGS}/factors/esm.log",
    conda:
        str(ROOT / "envs/esm.yaml")
    threads: 8
    resources:
        mem_mb=6000,
        runtime=600,
    params:
        **tracked("factors/esm", model=FACTORS["esm"]["model"], store=FACTORS_STORE),
    script:
        "../scripts/factors/esm.py"


# Its model files serve `splicewise factors --model`; the full run's are the shipped ones.
rule factors_models:
    input:
        proteins=rules.factors_redundancy.output.proteins,
        hits=rules.factors_search.output.hits,
        esm=[rules.factors_esm.output.embeddings] if FACTORS_ESM else [],
    output:
        **{
            name: f"{RESULTS}/factors/models/factors_{name}.npz"
            for name in (["sequence", "esm"] if FACTORS_ESM else ["sequence"])
        },
        scores=f"{FACTORS_WORK}/models.npz",
    log:
        f"{LOGS}/factors/models.log",
    conda:
        PYTHON_ENV
    threads: 1 if DEMO else 2
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        **tracked("factors/models", **FACTORS_SPLIT, esm=FACTORS_ESM),
    script:
        "../scripts/factors/models.py"


rule factors_report:
    input:
        proteins=rules.factors_redundancy.output.proteins,
        counts=rules.factors_redundancy.output.counts,
        hits=rules.factors_search.output.hits,
        pssm=FACTORS_PSSM,
        svms=expand(rules.factors_svms.output.scores, features=["plain", "pssm", "pssm_domains"]),
        models=rules.factors_models.output.scores,
        tables=[data_file(file) for file in (FACTORS["proteins"], *FACTORS_SPECIES.values())],
        domain_names=factors_optional(FACTORS["domain_names"]),
        published=project_file("resources/published/factors.tsv"),
    output:
        **section_outputs("factors", comparison=True),
    log:
        f"{LOGS}/factors/report.log",
    conda:
        PYTHON_ENV
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        **tracked(
            "factors/report",
            settings={key: value for key, value in FACTORS.items() if key != "store"},
            seed=config["seed"],
            demo=DEMO,
        ),
    script:
        "../scripts/factors/report.py"
