"""Handing the scheduler the functions that run a turn, a send and a check."""

from checkback.agents import agent_function, is_rule_based
from checkback.core.agent import Agent
from checkback.core.tool import Tool
from checkback.core.turn import AgentFunction
from checkback.dispatch.checker import Checker
from checkback.dispatch.outage.health import Watchers
from checkback.dispatch.outage.lineup import Lineup
from checkback.dispatch.post_sender import PostSender
from checkback.dispatch.turn.agent_runner import AgentRunner
from checkback.dispatch.turn.budget import Budget
from checkback.dispatch.turn.dispatcher import Dispatcher
from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.toolbox import own_tools
from checkback.inbound.near_misses import with_command_hints
from checkback.runtime import Runtime
from checkback.settings import Settings
from checkback.text import suggest
from checkback.tools.fetch_url import fetch_url_tool
from checkback_scheduler import Worker, WorkerOptions


def build_worker(runtime: Runtime) -> Worker:
    store, channels, router, policy = (
        runtime.store,
        runtime.channels,
        runtime.router,
        runtime.policy,
    )
    watchers = Watchers(store, runtime.alerts, runtime.daily_spend)
    lineup = Lineup(
        router.agents,
        lambda agent: _function_of(agent, runtime.settings),
        runtime.settings,
        watchers,
    )
    runtime.metrics.models = list(lineup.models)
    options = WorkerOptions(**runtime.settings.worker.model_dump())
    return Worker(
        store,
        options,
        _dispatcher(runtime, lineup),
        PostSender(store, channels, policy, runtime.alerts, router.agents),
        list(channels),
        Checker(runtime.watches, channels, router, policy, store.clock),
        lineup.look_after,
        runtime.watches.matcher,
    )


def _dispatcher(runtime: Runtime, lineup: Lineup) -> Dispatcher:
    agents, settings = runtime.router.agents, runtime.settings
    runner = AgentRunner(
        lineup,
        {id: tools_of(agent, runtime) for id, agent in agents.items()},
        channels=runtime.channels,
        mcp=runtime.mcp,
        store=runtime.store,
        watches=runtime.watches,
        budget=Budget(runtime.store, runtime.policy, runtime.daily_spend, runtime.alerts),
        timeout_seconds=settings.turn_timeout_seconds,
        tool_seconds=settings.tool_timeout_seconds,
    )
    return Dispatcher(
        runner,
        store=runtime.store,
        channels=runtime.channels,
        router=runtime.router,
        policy=runtime.policy,
        watches=runtime.watches,
        acknowledgements=runtime.acknowledgements,
        timeouts=PlatformTimeouts(settings.worker),
        default_zone=settings.timezone,
    )


def _function_of(agent: Agent, settings: Settings) -> AgentFunction:
    """A model or an application's function may have its own use for words like a command's."""
    function = agent_function(agent, settings)
    return with_command_hints(function) if is_rule_based(agent, settings) else function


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
