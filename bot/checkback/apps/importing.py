"""Importing a bot that is named as `app:bot`, on the command line or in a scenario."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from checkback.bot import Bot


class NoSuchBot(Exception):
    """The name leads to no module, or to no `Bot` in it. The message says which."""


def import_bot(target: str, folder: Path, *, afresh: bool = False) -> Bot:
    """Before the colon stands a module or a file, from `folder`. After it, `bot` is the default.

    With `afresh`, a file outside a package is run again, since another may have had its name.
    """
    where, _, name = target.partition(":")
    where, name = where.removesuffix(".py"), name or "bot"
    file = folder / f"{where}.py"
    _search_first(folder)
    is_path = "/" in where or not where[:1].isidentifier()
    in_a_package = "." in where and not file.is_file()
    module = _run(file) if is_path or (afresh and not in_a_package) else _import(where)
    if module is None:
        raise NoSuchBot(f"There is no {file}, and no module {where!r}. For app.py, write app:bot.")
    bot = getattr(module, name, None)
    if not isinstance(bot, Bot):
        raise NoSuchBot(f"{where} has no Bot named {name!r}.")
    return bot


def _import(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise  # a fault inside their module, and the traceback helps
        return None


def _run(file: Path) -> ModuleType | None:
    name = f"checkback_app_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    if not file.is_file() or spec is None or spec.loader is None:
        return None
    _search_first(file.parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _search_first(folder: Path) -> None:
    if (entry := str(folder.resolve())) in sys.path:
        sys.path.remove(entry)
    sys.path.insert(0, entry)
