"""The page on which admins edit the policy."""

import json

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from checkback.http.console.frame import path_to, show
from checkback.http.console.policy import fields
from checkback.http.console.policy.draft import Draft, Values, values_of
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import invalid
from checkback.http.pages import redirect
from checkback.policy.store import PolicyConflict, PolicyError
from checkback_scheduler.reports import audit

routes = Endpoints()

_RECENT_CHANGES = 5
_VALUES = TypeAdapter(Values)
_DONE = {
    "saved": "Saved. Every replica follows within a second.",
    "merged": "Saved, together with what someone else changed in the same list meanwhile.",
    "no_agents": "Saved. No agent was ticked, so follow-ups are now switched off.",
    "unchanged": "Nothing was changed.",
}


@routes.page("GET", "/admin/policy", "admin")
async def policy_page(call: Call) -> web.Response:
    return await _show_form(call, Draft({}, {}, call.runtime.router.agents))


@routes.page("POST", "/admin/policy", "admin")
async def save_policy(call: Call) -> web.Response:
    store = call.runtime.policy
    version, seen = _what_was_shown(call)
    draft = Draft.of_form(call.form, seen, call.runtime.router.agents)
    if draft.is_empty:
        return redirect(call, path_to("policy", done="unchanged"))
    await store.refresh()
    await draft.check(store)
    if draft.errors:
        return await _show_form(call, draft, 400, version)
    try:
        await store.update(draft.changes, actor=call.caller.person)
    except PolicyConflict:
        return await _show_form(call, draft, 409, version)
    except PolicyError as error:
        raise invalid(error) from None
    done = "no_agents" if draft.unticks_every_agent else "merged" if draft.merged else "saved"
    return redirect(call, path_to("policy", done=done))


async def _show_form(call: Call, draft: Draft, status: int = 200, version: int = 0) -> web.Response:
    """The latest policy, with the admin's unsaved edits on top."""
    store, agents = call.runtime.policy, call.runtime.router.agents
    policy, latest = await store.refresh(), store.version
    values, seen = draft.over(policy)
    doubts = [
        doubt
        for doubt in store.doubts
        if any(line.partition(" = ")[0] == doubt.entry for line in values[doubt.key].splitlines())
    ]
    stored = values_of(policy, agents)
    recent = await audit.actions(call.runtime.store.database, _RECENT_CHANGES, action="policy")
    outcome = call.request.query.get("done", "")
    done = _DONE.get(outcome)
    if done and outcome != "no_agents" and not policy.enabled:
        done += " Follow-ups are switched off."
    return show(
        call,
        "policy",
        status,
        done=done,
        form=fields,
        values=values,
        seen=json.dumps(seen),
        version=latest,
        agents={id: id in agents for id in [*agents, *policy.allowed_agent_ids]},
        recent=list(recent.values()),
        refused=status != 200,
        errors=draft.errors,
        doubts=doubts,
        conflict=status == 409 or bool(draft.news(policy)),
        missed=list(recent.values())[: max(latest - version, 0)],
        clashes={name: stored[name] for name in draft.clashes(policy)},
    )


def _what_was_shown(call: Call) -> tuple[int, Values]:
    try:
        return int(call.form["version"]), _VALUES.validate_json(call.form["seen"])
    except (KeyError, ValueError, ValidationError):
        raise invalid("This form is out of date. Reload the policy and try again.") from None
