"""Everything that a program may rely on, as one line for each fact."""

import asyncio
import dataclasses
import inspect
import json
from importlib import import_module

import typer.main
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from checkback import Agent, Bot, Policy, Settings, ToolContext
from checkback.cli import app as command_line
from checkback.settings import ENVIRONMENT
from checkback.simulation.scenario import Scenario
from checkback.testing import Testbed

MODULES = ("checkback", "checkback.channels", "checkback.testing")
PROTOCOLS = ("__aenter__", "__aexit__", "__call__")
CREDENTIALS = {
    "slack": {"bot_token": "xoxb-1", "signing_secret": "s", "api_url": "http://127.0.0.1:1"},
    "linear": {"api_key": "k", "webhook_secret": "s", "api_url": "http://127.0.0.1:1"},
}


def parameters(name, function):
    yield f"{name}()"
    if inspect.iscoroutinefunction(function):
        yield f"{name}() is awaited"
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(given):
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        needed = parameter.default is parameter.empty
        yield f"{name}() takes {parameter.name}"
        yield f"{name}() {'needs' if needed else 'can omit'} {parameter.name}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}() has {parameter.name} at {position}"


def is_ours(kind):
    return getattr(kind, "__module__", "").startswith("checkback")


def members(name, kind):
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    for base in filter(is_ours, kind.__mro__):
        for member in vars(base):
            if member in PROTOCOLS or not member.startswith(("_", "model_")):
                yield f"{name}.{member}"
                if inspect.isroutine(function := getattr(kind, member)):
                    yield from parameters(f"{name}.{member}", function)


def exported():
    for module in map(import_module, MODULES):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            if inspect.isfunction(value) or (
                inspect.isclass(value)
                and is_ours(value.__init__)
                and not getattr(value, "_is_protocol", False)
            ):
                yield from parameters(name, value)


async def handed_out():
    """The objects that a program is given, though it cannot import their classes."""
    seen = {}

    async def look(context: ToolContext) -> str:
        seen["ToolContext.follow_ups"] = context.follow_ups
        seen["ToolContext.records"] = context.records
        return ""

    async def run(turn):
        call = await turn.call("look", {})
        seen["Turn.call()"], seen["Turn.inputs[]"] = call, turn.inputs[0]
        seen["Turn.tools[]"], seen["tools"] = turn.tools["look"], turn.tools
        return "Seen."

    async with Testbed(Bot([Agent(run=run, tools=[look, "fetch_url"])]), strict=True) as bed:
        await bed.say("Look.")
        seen |= {f"Bot.{name}": getattr(bed.bot, name) for name in ("follow_ups", "records")}
        seen["Bot.policy"] = bed.bot.policy
        held = {"Bot": bed.bot, "Testbed": bed, "Bot.policy": bed.bot.policy}
        lines = [f"{name}.{key}" for name in held for key in vars(held[name]) if key[0] != "_"]
        lines += [f"MemoryChannel.{key}" for key in vars(bed.channel)]
    for tool in seen.pop("tools").values():
        lines += keys(f"tool {tool.name} ", tool.parameters, tool.parameters)
    return lines + [line for name, value in seen.items() for line in members(name, type(value))]


def keys(prefix, schema, whole):
    """Of a JSON Schema, however deep, with the values of its enumerations."""
    if "$ref" in schema:
        target = whole
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from keys(prefix, target, whole)
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        yield from keys(f"{prefix}{name}.", inner, whole)
    yield from (f"{prefix.rstrip('.')} = {value}" for value in schema.get("enum", ()))
    for inner in [*schema.get("anyOf", ()), *map(schema.get, ("items", "additionalProperties"))]:
        if isinstance(inner, dict):
            yield from keys(prefix, inner, whole)


def files():
    for name, model in {"setting": Settings, "policy": Policy, "scenario": Scenario}.items():
        schema = model.model_json_schema()
        yield from keys(f"{name} ", schema, schema)
    yield from (f"variable {name} sets {key}" for name, key in ENVIRONMENT.items())


def flags(command, name="checkback"):
    yield f"command {name}"
    for parameter in command.params:
        for flag in parameter.opts + parameter.secondary_opts:
            yield f"command {name} {flag}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {word}")


async def routes(folder):
    bot = Bot(settings=Settings(database_url=f"sqlite:///{folder}/routes.db", **CREDENTIALS))
    bot._assemble(dev=True)
    host = web.Application()
    bot.attach(host, "/bot")
    paths = [(route.method, route.resource.canonical) for route in host.router.routes()]
    lines = [f"route {method} {path.removeprefix('/bot')}".rstrip() for method, path in paths]
    async with TestClient(TestServer(host)) as client:
        document = await (await client.get("/bot/openapi.json")).json()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            lines += [f"{route} {p['in']} {p['name']}" for p in operation["parameters"]]
            parts = {"body": operation.get("requestBody", {}), **operation["responses"]}
            for part in parts.keys() - {"default"}:
                for content in parts[part].get("content", {}).values():
                    lines += keys(f"{route} {part} ", content["schema"], document)
    return lines


async def describe(folder):
    commands = flags(typer.main.get_command(command_line))
    return sorted({*exported(), *await handed_out(), *files(), *commands, *await routes(folder)})


if __name__ == "__main__":
    print(json.dumps(asyncio.run(describe("."))))
