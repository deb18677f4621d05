#!/usr/bin/env bash
# Create .venv with Python 3.11 or later: $PYTHON, the first on PATH or, failing those, conda's.
set -euo pipefail

for python in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    # Debian and Ubuntu ship Python without the part that makes environments.
    if ! "$python" -c 'import ensurepip' 2>/dev/null; then
        [ "$(id -u)" = 0 ] || continue
        "$(dirname "$0")/programs.sh" python3-venv
    fi
    echo "Creating .venv with $("$python" --version)"
    exec "$python" -m venv --clear .venv
done

if [ -z "${PYTHON:-}" ] && conda=$(command -v conda || command -v mamba || command -v micromamba); then
    echo "Installing with $(basename "$conda") into .venv: python=3.11 pip"
    exec "$conda" create --yes --quiet --prefix "$PWD/.venv" \
        --override-channels --channel conda-forge python=3.11 pip
fi
echo "Error: Splicewise needs Python 3.11 or later, with its venv module." >&2
echo "Install one, or Miniforge. To name one: make setup PYTHON=/path/to/python" >&2
exit 1
