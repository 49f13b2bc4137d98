"""What cannot work, or will be late, when nothing runs between requests. It makes no task."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from checkback.cli.doctor.finding import Finding, fault, ok, warning
from checkback.fetch.guard import is_on_loopback
from checkback.http.errors import ApiError
from checkback.on_demand.alarm import Alarm
from checkback.on_demand.background import go_on_demand
from checkback.on_demand.cloud_tasks import LONGEST_DISPATCH_SECONDS, longest_tick
from checkback.on_demand.errors import NoTask
from checkback.runtime import Runtime
from checkback.settings import Settings, reveal
from checkback.settings.on_demand import TriggerSettings

_SUBJECT = "On demand"
_CLOUD_RUN_GRACE_SECONDS = 10
_SECONDS_TO_CUT_OFF = 2


async def examine(runtime: Runtime) -> list[Finding]:
    settings = runtime.settings
    found = [await _keys(settings.trigger)] if settings.trigger.audience else []
    if runtime.requests is None:
        return found
    found += [fault(d.subject, d.detail, d.fix) for d in go_on_demand(runtime.channels)]
    if alarm := runtime.requests.alarm:
        found += [await _access(alarm), *_tasks(settings)]
    else:
        found += _without_tasks(runtime)
    return [*found, *_host(runtime), *_slow_starts(settings)]


async def _keys(trigger: TriggerSettings) -> Finding:
    from checkback.http.auth.trigger import Keys

    try:
        await Keys(trigger.keys_url).find(None)
    except ApiError as error:
        return fault("Trigger", error.message, "Check that URL and the network.")
    if urlsplit(trigger.keys_url).scheme != "https" and not is_on_loopback(trigger.keys_url):
        detail = "whoever can alter the answer of trigger.keys_url can sign tokens"
        return warning("Trigger", detail, "Use an https URL.")
    return ok("Trigger", f"/tick takes the tokens of {trigger.email} for {trigger.audience}")


async def _access(alarm: Alarm) -> Finding:
    try:
        await alarm.tasks.access_token()
    except NoTask as error:
        fix = "Only Google's machines have one. From here, a change waits for the periodic tick."
        return warning("Cloud Tasks", str(error), fix)
    return ok("Cloud Tasks", "there is an access token. The queue and the roles were not tried")


def _tasks(settings: Settings) -> Iterator[Finding]:
    if longest_tick(settings) > LONGEST_DISPATCH_SECONDS:
        detail = f"a tick may outlast the {LONGEST_DISPATCH_SECONDS:,} seconds that a task can wait"
        yield warning("Cloud Tasks", detail, "Lower turn_timeout_seconds or worker.tick_seconds.")
    if not urlsplit(url := settings.cloud_tasks.url or "").path.endswith("/tick"):
        fix = f"Unless that route calls `bot.run_due()`, use {url.rstrip('/')}/tick."
        yield warning("Cloud Tasks", "cloud_tasks.url does not end in /tick", fix)


def _without_tasks(runtime: Runtime) -> Iterator[Finding]:
    settings = runtime.settings
    if settings.cloud_tasks.queue:
        fix = "Run `checkback tick --dev`, or call POST /tick."
        yield warning(_SUBJECT, "`dev` makes no tasks at Google, so nothing runs by itself", fix)
    else:
        detail = "without cloud_tasks, replies to people wait for the next tick, like all else"
        fix = "Set [cloud_tasks], or call POST /tick or `checkback tick` every minute."
        yield warning(_SUBJECT, detail, fix)
    if not (settings.trigger.audience or reveal(settings.admin_token)):
        fix = "Set CHECKBACK_ADMIN_TOKEN, or trigger.audience and trigger.email."
        yield warning(_SUBJECT, "no token opens /tick", fix)


def _host(runtime: Runtime) -> Iterator[Finding]:
    settings = runtime.settings
    if runtime.dev:
        return
    on_cloud_run = "K_SERVICE" in os.environ or "CLOUD_RUN_JOB" in os.environ
    if runtime.store.database.is_sqlite:
        detail = "the database is SQLite, and a host that scales to zero loses its disk"
        fix = "Set CHECKBACK_DATABASE_URL to PostgreSQL, unless this disk stays."
        yield (fault if on_cloud_run else warning)(_SUBJECT, detail, fix)
    if not (on_cloud_run or settings.cloud_tasks.queue):
        return
    if settings.worker.shutdown_seconds + _SECONDS_TO_CUT_OFF >= _CLOUD_RUN_GRACE_SECONDS:
        detail = f"Cloud Run kills a process {_CLOUD_RUN_GRACE_SECONDS} seconds after SIGTERM"
        yield warning(_SUBJECT, detail, "Set worker.shutdown_seconds = 5.")
    if settings.webhook_port is not None:
        yield warning(_SUBJECT, "Cloud Run serves only one port", "Remove webhook_port.")


def _slow_starts(settings: Settings) -> Iterator[Finding]:
    for server in settings.mcp_servers:
        if server.url is None:
            detail = f"the MCP server {server.name} is started anew in each tick that uses it"
            yield warning(_SUBJECT, detail, "If it is slow or keeps state, run it at a url.")
