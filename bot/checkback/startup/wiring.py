"""Handing the scheduler the functions that run a turn, a send and a check."""

from dataclasses import replace
from functools import partial

from checkback.agents import agent_function, is_pydantic_ai, is_rule_based
from checkback.agents.function_agent import SubAgents
from checkback.app_threads.channel import AppChannel
from checkback.app_threads.waking import write_wake
from checkback.approvals.calls import Calls
from checkback.core.agent import Agent
from checkback.core.tool import GRANTED_NAMES, REQUEST_APPROVAL, Tool
from checkback.core.turn import AgentFunction
from checkback.dispatch.checker import Checker
from checkback.dispatch.outage.health import Watchers
from checkback.dispatch.outage.lineup import Lineup
from checkback.dispatch.post_sender import PostSender
from checkback.dispatch.turn.agent_runner import AgentRunner
from checkback.dispatch.turn.approved.inputs import ApprovalInputs
from checkback.dispatch.turn.approved.tools import ToolFinder
from checkback.dispatch.turn.budget import Budget
from checkback.dispatch.turn.dispatcher import Dispatcher
from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.tools.agent_tools import AgentTools, own_tools
from checkback.inbound.follow_ups import FollowUpsAtOnce
from checkback.inbound.near_misses import with_command_hints
from checkback.messaging.reach import is_open_to_anyone
from checkback.messaging.running_channels import APP
from checkback.proactivity.requester import CODE
from checkback.runtime import Runtime
from checkback.settings import Settings
from checkback.text import suggest
from checkback.tools.fetch_url import fetch_url_tool
from checkback.tools.samples import roll_back_tool
from checkback_scheduler import Worker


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
    dispatcher, options = _dispatcher(runtime, lineup), runtime.settings.worker.options
    if isinstance(app := channels.get(APP), AppChannel):
        app.alerts = runtime.alerts
        # The channel's own timeout comes first, and gives the better reason.
        options = replace(options, slow_channels={APP: app.seconds + options.send_timeout_seconds})
    return Worker(
        store,
        options,
        dispatcher,
        PostSender(store, channels, policy, runtime.alerts, runtime.decisions, router),
        list(channels),
        Checker(runtime.watches, channels, router, policy, store.clock),
        lineup.look_after,
        runtime.watches.matcher,
        dispatcher.crowded,
    )


def _dispatcher(runtime: Runtime, lineup: Lineup) -> Dispatcher:
    agents, settings = runtime.router.agents, runtime.settings
    own = {id: tools_of(agent, runtime) for id, agent in agents.items()}
    tools = AgentTools(
        agents, own, lineup.functions, runtime.channels, runtime.mcp, runtime.watches
    )
    budget = Budget(runtime.store, runtime.policy, runtime.daily_spend, runtime.alerts)
    calls = Calls(
        runtime.decisions,
        settings.tool_timeout_seconds or settings.turn_timeout_seconds,
        partial(FollowUpsAtOnce, runtime.follow_ups(CODE)),
    )
    runner = AgentRunner(
        lineup,
        tools,
        store=runtime.store,
        watches=runtime.watches,
        budget=budget,
        timeout_seconds=settings.turn_timeout_seconds,
        tool_seconds=settings.tool_timeout_seconds,
        rule_based={id for id, agent in agents.items() if is_rule_based(agent, settings)},
    )
    return Dispatcher(
        runner,
        store=runtime.store,
        channels=runtime.channels,
        router=runtime.router,
        policy=runtime.policy,
        watches=runtime.watches,
        acknowledgements=runtime.acknowledgements,
        approvals=ApprovalInputs(
            runtime.store, calls, ToolFinder(tools, budget, SubAgents(settings))
        ),
        timeouts=PlatformTimeouts(settings.worker),
        default_zone=settings.timezone,
        progress_after=settings.progress_after_seconds,
        write_wake=partial(write_wake, runtime.store),
        admins=settings.admins,
    )


def _function_of(agent: Agent, settings: Settings) -> AgentFunction:
    """A model or an application's function may have its own use for words like a command's."""
    function = agent_function(agent, settings)
    return with_command_hints(function) if is_rule_based(agent, settings) else function


def _own_tools(agent: Agent, runtime: Runtime) -> list[Tool]:
    fetch = fetch_url_tool(runtime.fetcher, lambda id: is_open_to_anyone(runtime.channels.find(id)))
    try:
        tools = own_tools(agent, {"fetch_url": fetch})
    except ValueError as error:
        raise runtime.settings.error(f"agent {agent.id!r}, tools", str(error)) from None
    # A model is never offered the sample: in `dev` it must have the tools that it has in `serve`.
    has_sample = runtime.dev and is_rule_based(agent, runtime.settings)
    return [*tools, roll_back_tool(runtime.store)] if has_sample else tools


def tool_names(agent: Agent, runtime: Runtime) -> set[str]:
    """Without those that a pydantic-ai agent brings, and those that the policy grants."""
    offered = [lookup.name for channel in runtime.channels.values() for lookup in channel.tools()]
    names = {"run_check", *offered, *(tool.name for tool in _own_tools(agent, runtime))}
    return runtime.mcp.add_names(agent.id, names)


def tools_of(agent: Agent, runtime: Runtime) -> list[Tool]:
    tools, names = _own_tools(agent, runtime), tool_names(agent, runtime)
    for name in set(agent.people_only_tools) - names:
        problem = f"it has no tool {name!r}. {suggest(name, names)}"
        raise runtime.settings.error(f"agent {agent.id!r}, people_only_tools", problem)
    _check_approval_tools(agent, tools, names, runtime.settings)
    return tools


def _check_approval_tools(
    agent: Agent, tools: list[Tool], names: set[str], settings: Settings
) -> None:
    """A misspelt name would leave its tool open. Only `doctor` can look into a toolset."""
    place = f"agent {agent.id!r}, approval_tools"
    may_bring_more = is_pydantic_ai(agent)
    for name in agent.approval_tools:
        if name in GRANTED_NAMES:
            raise settings.error(place, f"{name} is governed by the policy, and takes no approval.")
        if name not in names and not may_bring_more:
            raise settings.error(place, f"it has no tool {name!r}. {suggest(name, names)}")
    lent = any(
        server.approval_tools for server in settings.mcp_servers if agent.id in server.agents
    )
    asks = lent or agent.approval_tools or any(tool.needs_approval for tool in tools)
    if asks and REQUEST_APPROVAL in names:
        raise settings.error(place, f"the name {REQUEST_APPROVAL!r} is taken. Rename your tool.")
