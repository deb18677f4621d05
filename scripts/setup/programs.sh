#!/usr/bin/env bash
# Install those of the named programs that are not on PATH: with apt as root, and otherwise with
# conda into .venv/tools, which the Makefile puts on PATH. Never with sudo.
set -euo pipefail

debian_package() {
    case $1 in
        psiblast) echo ncbi-blast+ ;;
        mmseqs) echo mmseqs2 ;;
        bgzip) echo tabix ;;
        sbatch) echo slurm-wlm ;;
        pgrep) echo procps ;;
        ip) echo iproute2 ;;
        *) echo "$1" ;;
    esac
}

# The range in envs/tools.yaml, if it has one.
conda_package() {
    local name
    case $1 in
        psiblast) name=blast ;;
        mmseqs) name=mmseqs2 ;;
        bgzip) name=htslib ;;
        cd-hit | bedtools | bcftools) name=$1 ;;
        *) return ;;
    esac
    grep -Eo "${name}[<=>][<=>,0-9a-z.]*" envs/tools.yaml || echo "$name"
}

missing=()
for program in "$@"; do
    command -v "$program" >/dev/null || missing+=("$program")
done
[ ${#missing[@]} -gt 0 ] || exit 0

packages=()
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    for program in "${missing[@]}"; do
        packages+=("$(debian_package "$program")")
    done
    echo "Installing with apt: ${packages[*]}"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
    exit
fi

for program in "${missing[@]}"; do
    package=$(conda_package "$program")
    if [ -n "$package" ]; then
        packages+=("$package")
    else
        echo "conda has no $program, so the tests that need it will be skipped."
    fi
done
[ ${#packages[@]} -gt 0 ] || exit 0

if ! conda=$(command -v conda || command -v mamba || command -v micromamba); then
    echo "Error: ${missing[*]} must be installed, and there is no conda to do it with." >&2
    echo "Install Miniforge, or put those programs on PATH, and run make again." >&2
    exit 1
fi
action=create
[ ! -d .venv/tools/conda-meta ] || action=install
echo "Installing with $(basename "$conda") into .venv/tools: ${packages[*]}"
"$conda" "$action" --yes --quiet --prefix "$PWD/.venv/tools" \
    --override-channels --channel conda-forge --channel bioconda "${packages[@]}"
