import os
import pty
import resource
import shutil
import subprocess
import sys

from splicewise import compiled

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


def test_a_kernel_is_compiled_again_when_a_constant_that_it_imports_changes(tmp_path):
    package = tmp_path / "splicewise"
    package.mkdir()
    (package / "__init__.py").touch()
    shutil.copy(compiled.__file__, package)
    (tmp_path / "program.py").write_text(
        "from splicewise.compiled import kernel\n"
        "from splicewise.settings import VALUE\n"
        "print(kernel(lambda: VALUE)())\n"
    )
    for value in ("1", "22"):
        (package / "settings.py").write_text(f"VALUE = {value}")
        printed = subprocess.check_output([sys.executable, tmp_path / "program.py"], text=True)
        assert printed.strip() == value


def test_a_terminal_hears_of_compiling_once(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    screen, terminal = pty.openpty()
    for _ in range(2):
        subprocess.run([sys.executable, tmp_path / "program.py", "more"], stderr=terminal)
    os.write(terminal, b"end")
    assert os.read(screen, 1000).count(b"Compiling") == 1
    os.close(screen)
    os.close(terminal)


def test_a_cache_that_cannot_be_written_does_not_stop_the_run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    done = subprocess.run(
        [sys.executable, tmp_path / "program.py"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
    )
    assert (done.stdout, done.stderr) == (b"[2. 2.] True\n", b"")
