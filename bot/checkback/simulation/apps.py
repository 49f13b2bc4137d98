"""Importing the bot that a scenario names."""

import importlib.util
import sys

from checkback.bot import Bot
from checkback.simulation.scenario import Scenario


def bot_of(scenario: Scenario) -> Bot:
    """Its file is run afresh: another scenario's may have the same name, or have left state."""
    if scenario.app is None:
        return Bot()
    module_name, _, name = scenario.app.partition(":")
    path = scenario.file.parent / f"{module_name.removesuffix('.py')}.py"
    spec = importlib.util.spec_from_file_location(f"checkback_scenario_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise scenario.error("app", f"There is no {path}. For app.py beside it, write app:bot.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    if (folder := str(path.parent.resolve())) not in sys.path:
        sys.path.insert(0, folder)
    spec.loader.exec_module(module)
    bot = getattr(module, name or "bot", None)
    if not isinstance(bot, Bot):
        raise scenario.error("app", f"{path} has no Bot named {name or 'bot'!r}.")
    return bot
