"""Editing the policy. A form remembers what it showed, so a save holds only what was edited."""

import json
from collections.abc import Collection
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from checkback.http.console import policy_fields
from checkback.http.console.frame import path_to, show
from checkback.http.console.policy_fields import FIELDS
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid
from checkback.http.pages import redirect
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyConflict, ticked_agents
from checkback_channels.values import Unavailable
from checkback_scheduler.reports import audit

routes = Endpoints()

Values = dict[str, str]
"""The form's texts, by field."""

_AGENTS = "allowed_agent_ids"
_NEW_AGENTS = "new_agents"
_RECENT_CHANGES = 5
_VALUES = TypeAdapter(Values)


@routes.page("GET", "/admin/policy", "admin")
async def policy_page(call: Call) -> web.Response:
    return await _show_form(call, {})


@routes.page("POST", "/admin/policy", "admin")
async def save_policy(call: Call) -> web.Response:
    version, seen = _what_was_shown(call)
    posted = _posted(call, seen)
    edited = {name: text for name, text in posted.items() if text != seen.get(name)}
    try:
        changes = _changes(posted, edited, call.runtime.router.agents)
        if changes:
            await call.runtime.policy.update(changes, actor=call.caller.person, if_version=version)
    except PolicyConflict:
        return await _show_form(call, edited, version)
    except ValueError as error:
        return await _show_form(call, edited, version, str(error))
    except Unavailable:
        problem = "allowed_destinations: the platform cannot look a name up now. Use its id."
        return await _show_form(call, edited, version, problem)
    done = "unchanged" if not changes else "saved" if posted[_AGENTS] else "no_agents"
    return redirect(call, path_to("policy", done=done))


async def _show_form(
    call: Call, edited: Values, version: int | None = None, problem: str = ""
) -> web.Response:
    """The latest policy, with the admin's unsaved edits on top."""
    keeper, agents = call.runtime.policy, call.runtime.router.agents
    policy, latest = await keeper.refresh(), keeper.version
    stored = _values(policy, agents)
    recent = await audit.actions(call.runtime.store.database, _RECENT_CHANGES, action="policy")
    missed = 0 if version is None else max(latest - version, 0)
    wrong = next((name for name in FIELDS if problem.startswith((f"{name}:", f"{name}["))), None)
    return show(
        call,
        "policy",
        400 if problem else 200 if version is None else 409,
        form=policy_fields,
        values=stored | edited,
        seen=json.dumps(stored),
        version=latest,
        agents={id: id in agents for id in [*agents, *policy.allowed_agent_ids]},
        recent=list(recent.values()),
        conflict=missed > 0 or (version is not None and not problem),
        missed=list(recent.values())[:missed],
        wrong=wrong,
        problem=problem and f"Nothing was saved. {_with_label(problem, wrong)}",
    )


def _values(policy: Policy, agents: Collection[str]) -> Values:
    values = {name: field.write(getattr(policy, name)) for name, field in FIELDS.items()}
    values[_AGENTS] = "\n".join(sorted(policy.allowed_agent_ids or agents))
    values[_NEW_AGENTS] = "" if policy.allowed_agent_ids else "on"
    return values


def _what_was_shown(call: Call) -> tuple[int, Values]:
    try:
        return int(call.form["version"]), _VALUES.validate_json(call.form["seen"])
    except (KeyError, ValueError, ValidationError):
        raise invalid("This form is out of date. Reload the policy and try again.") from None


def _posted(call: Call, seen: Values) -> Values:
    """A browser sends nothing for a switch that is off."""
    posted = {
        name: call.form.get(name, "" if field.kind == "switch" else seen.get(name, ""))
        for name, field in FIELDS.items()
        if name in seen
    }
    posted[_AGENTS] = "\n".join(sorted(set(call.form.getall(_AGENTS, []))))
    posted[_NEW_AGENTS] = call.form.get(_NEW_AGENTS, "")
    return {name: text.replace("\r\n", "\n").strip() for name, text in posted.items()}


def _changes(posted: Values, edited: Values, agents: Collection[str]) -> dict[str, Any]:
    plain = edited.keys() - {_AGENTS, _NEW_AGENTS}
    changes = {name: FIELDS[name].read(edited[name]) for name in sorted(plain)}
    if plain != edited.keys():
        ticked = posted[_AGENTS].splitlines()
        everyone = posted[_NEW_AGENTS] and set(ticked) == set(agents)
        changes |= {_AGENTS: []} if everyone else ticked_agents(ticked)
    return changes


def _with_label(problem: str, name: str | None) -> str:
    return f"{FIELDS[name].label}:{problem.partition(':')[2]}" if name else problem
