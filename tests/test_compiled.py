import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from splicewise.compiled import kernel

@kernel
def doubled(values):
    return np.exp(values) * 2

print(doubled(np.zeros(2)), "numba.np.linalg" in sys.modules)
if len(sys.argv) > 1:
    print(doubled(np.zeros(1, np.float32)))
"""


def test_cached_code_runs_without_the_compiler_which_still_works_afterwards(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, tmp_path / "program.py"]
    assert subprocess.check_output(command, text=True) == "[2. 2.] True\n"
    assert subprocess.check_output([*command, "more"], text=True) == "[2. 2.] False\n[2.]\n"
