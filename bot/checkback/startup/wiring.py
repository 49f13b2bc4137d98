"""Handing the scheduler the functions that run a turn, a send and a check."""

from functools import partial

from checkback.agents import agent_function
from checkback.core.agent import Agent
from checkback.core.tool import Tool
from checkback.dispatch.checker import run_check
from checkback.dispatch.post_sender import PostSender
from checkback.dispatch.turn.dispatcher import Dispatcher
from checkback.dispatch.turn.toolbox import own_tools
from checkback.runtime import Runtime
from checkback.text import suggest
from checkback.tools.fetch_url import fetch_url_tool
from checkback_scheduler import Worker, WorkerOptions


def build_worker(runtime: Runtime) -> Worker:
    agents, settings = runtime.router.agents, runtime.settings
    functions = {id: agent_function(agent, settings) for id, agent in agents.items()}
    tools = {id: tools_of(agent, runtime) for id, agent in agents.items()}
    return Worker(
        runtime.store,
        WorkerOptions(**settings.worker.model_dump()),
        Dispatcher(runtime, functions, tools),
        PostSender(runtime),
        list(runtime.channels),
        partial(run_check, runtime),
    )


def tools_of(agent: Agent, runtime: Runtime) -> list[Tool]:
    try:
        tools = own_tools(agent, {"fetch_url": fetch_url_tool(runtime.fetcher)})
    except ValueError as error:
        raise runtime.settings.error(f"agent {agent.id!r}, tools", str(error)) from None
    offered = [lookup.name for channel in runtime.channels.values() for lookup in channel.tools()]
    names = {"run_check", *offered, *(tool.name for tool in tools)}
    names = runtime.mcp.add_names(agent.id, names)
    for name in set(agent.people_only_tools) - names:
        problem = f"it has no tool {name!r}. {suggest(name, names)}"
        raise runtime.settings.error(f"agent {agent.id!r}, people_only_tools", problem)
    return tools
