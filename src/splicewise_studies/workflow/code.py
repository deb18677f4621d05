"""A digest of the package code that a script uses, which Snakemake cannot see by itself."""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from splicewise import _HOMES

SOURCE = Path(__file__).resolve().parents[2]
PACKAGES = ("splicewise", "splicewise_studies")

# These carry data or messages and cannot change a result: downloads are pinned by digest.
PLUMBING = (
    "splicewise.errors",
    "splicewise.assets.cache",
    "splicewise.assets.download",
    "splicewise.assets.sources",
    "splicewise_studies.workflow",
)
DATA_SUFFIXES = (".tsv", ".yaml", ".json", ".html", ".css", ".txt")
LAZY_IMPORT = re.compile(r"([\w.]+):\w+")  # "module:name", as in the registry of site models


@cache
def code_digest(script: Path, source: Path = SOURCE) -> str:
    """Changes with `script`, the modules that it imports, directly or not, and their data files.

    Comments, docstrings and layout do not count.
    """
    digests = {}
    waiting = [script]
    while waiting:
        module = waiting.pop()
        if module not in digests:
            digests[module], imported = _read(module, source)
            waiting += imported
    return hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()[:16]


@cache
def _read(path: Path, source: Path) -> tuple[str, list[Path]]:
    """One file's digest and the packages' modules that it imports."""
    tree = ast.parse(path.read_bytes(), path)
    nodes = list(_nodes_that_run(tree))
    modules = [m for node in nodes for m in _imported(node, path, source)]
    texts = [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    named = {Path(str(n.value)).name for n in texts if str(n.value).endswith(DATA_SUFFIXES)}
    data = [file for file in sorted(path.parent.rglob("*")) if file.name in named] if named else []
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    content = ast.unparse(tree).encode() + b"".join(file.read_bytes() for file in data)
    return hashlib.sha256(content).hexdigest(), modules


def _nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _nodes_that_run(child)


def _imported(node: ast.AST, importer: Path, source: Path) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        choices = [[alias.name] for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        base = [node.module] if node.module else []
        if node.level:
            base[:0] = importer.parents[node.level - 1].relative_to(source).parts
        # `from a import b` takes the module a.b if there is one, or else a name in a.
        choices = [[".".join([*base, alias.name]), ".".join(base)] for alias in node.names]
        if base == ["splicewise"]:  # which imports its functions on first use
            choices += [[f"splicewise.{_HOMES[a.name]}"] for a in node.names if a.name in _HOMES]
    elif isinstance(node, ast.Constant) and (lazy := LAZY_IMPORT.fullmatch(str(node.value))):
        choices = [[lazy[1]]]
    else:
        return
    for names in choices:
        if names[0].partition(".")[0] in PACKAGES and not names[0].startswith(PLUMBING):
            stems = [source.joinpath(*name.split(".")) for name in names]
            files = [f for stem in stems for f in (stem.with_suffix(".py"), stem / "__init__.py")]
            yield from [file for file in files if file.is_file()][:1]
