"""What keeps the source easy to find one's way in. import-linter holds the layers themselves."""

import ast
import graphlib
import re
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions

import grimp
import pytest

from checkback.settings.built_in_channels import BUILT_IN
from tests.support.shared import ROOT

PACKAGES = {
    "checkback": "bot",
    "checkback_channels": "channels",
    "checkback_scheduler": "scheduler",
}
SOURCE = [path for folder in PACKAGES.values() for path in sorted((ROOT / folder).rglob("*.py"))]
MOST_IN_A_FOLDER = 16


@pytest.fixture(scope="module")
def graph():
    """With the imports inside functions and under TYPE_CHECKING."""
    return grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)


def test_no_module_is_in_an_import_cycle(graph):
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules


def test_every_imported_library_is_declared(graph):
    def normal(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {"pytest", *map(normal, project["dependencies"])}  # for a channel's contract tests
    outside = {name for name in graph.modules if name.partition(".")[0] not in PACKAGES}
    providers = packages_distributions()
    libraries = outside - sys.stdlib_module_names - {"_typeshed"}
    assert [n for n in libraries if declared.isdisjoint(map(normal, providers[n]))] == []


def test_a_folder_can_be_taken_in_at_a_glance():
    modules = [*SOURCE, *(ROOT / "tests").rglob("*.py")]
    counts = Counter(path.parent for path in modules if path.name != "__init__.py")
    assert {folder: count for folder, count in counts.items() if count > MOST_IN_A_FOLDER} == {}


def test_every_module_and_public_class_says_what_it_is_for():
    bare = []
    for path in SOURCE:
        module = ast.parse(path.read_text())
        classes = [n for n in module.body if isinstance(n, ast.ClassDef) and n.name[0] != "_"]
        bare += [f"{path.name} {node.name}" for node in classes if not ast.get_docstring(node)]
        bare += [] if ast.get_docstring(module) else [path]
    assert bare == []


def test_the_bot_names_platforms_only_in_its_list_and_its_exports():
    named = re.compile("|".join(rf"{n.title()}|{n.upper()}|\b{n}[:.\"']" for n in BUILT_IN))
    files = [p for p in (ROOT / "bot").rglob("*") if p.suffix in (".py", ".html", ".js")]
    naming = {path.name for path in files if named.search(path.read_text())}
    assert naming == {"built_in_channels.py", "channels.py"}
