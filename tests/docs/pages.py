"""Reading the examples and tables of a page in docs/."""

import ast
import inspect
import re

from tests.support.shared import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("examples/**/*.md")),
]


async def run_awaiting(code, **names):
    """Run an example that may have `await` at its top level, and give its names."""
    result = eval(compile(code, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.isawaitable(result):
        await result
    return names


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [code for _, code in re.findall(rf"(?ms)^(```+){language}\n(.*?)^\1$", text)]


def rows(page, *header):
    """The rows of the page's tables whose header starts like this, by their first cell."""
    found = {}
    for table in re.findall(r"(?:^\|.*\n)+", (ROOT / "docs" / page).read_text(), re.M):
        names, _, *lines = [re.split(r" ?(?<!\\)\| ?", line)[1:-1] for line in table.splitlines()]
        if tuple(names[: len(header)]) == header:
            found |= {line[0].strip("`"): dict(zip(names, line, strict=True)) for line in lines}
    return found


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)
