"""From the settings to the parts of an on-demand bot."""

from checkback.dispatch.housekeeping import Housekeeping
from checkback.fetch.guard import is_on_loopback
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.messaging.running_channels import RunningChannels
from checkback.on_demand.alarm import Alarm
from checkback.on_demand.background import Background
from checkback.on_demand.database import HookedDatabase
from checkback.on_demand.requests import Requests
from checkback.settings import Settings
from checkback.settings.on_demand import check_host
from checkback.tools.mcp.servers import McpServers
from checkback_scheduler import Database, Store


def make_database(url: str, settings: Settings) -> Database:
    kind = HookedDatabase if settings.worker.on_demand else Database
    return kind(url, settings.worker.lease_seconds, settings.database_pool)


def make_requests(
    settings: Settings,
    store: Store,
    housekeeping: Housekeeping,
    channels: RunningChannels,
    acknowledgements: Acknowledgements,
    mcp: McpServers,
    dev: bool,
) -> Requests | None:
    """None for a bot that is always on."""
    if not isinstance(store.database, HookedDatabase):
        return None
    alarm, url = None, settings.cloud_tasks.url
    # Google could not reach `dev`, and a laptop must not call up the deployed service.
    if url and (not dev or _is_a_local_fake(settings)):
        from checkback.on_demand.cloud_tasks import CloudTasks

        alarm = Alarm(CloudTasks(settings), store.clock, url)
    background = Background(channels, acknowledgements, mcp)
    return Requests(store.database, housekeeping, acknowledgements, background, alarm)


def check_settings(settings: Settings) -> None:
    """Keys that need each other. The environment sets them one by one, so not at each of those."""
    trigger, tasks = settings.trigger, settings.cloud_tasks
    if trigger.audience and not trigger.email:
        problem = "set it too: any Google account can get a token for your audience."
        raise settings.error("trigger.email", problem)
    if trigger.email and not trigger.audience:
        raise settings.error("trigger.audience", "set it too, such as to the service's URL.")
    if not (tasks.queue or tasks.url):
        return
    try:
        check_host(tasks.metadata_host)
    except ValueError as error:
        raise settings.error("cloud_tasks.metadata_host", f"{error}.") from None
    needed = {
        "cloud_tasks.queue": tasks.queue,
        "cloud_tasks.url": tasks.url,
        "trigger.audience": trigger.audience,
        "trigger.email": trigger.email,
        "worker.on_demand": settings.worker.on_demand,
    }
    if missing := [key for key, value in needed.items() if not value]:
        raise settings.error("cloud_tasks", f"it also needs {', '.join(missing)}.")


def _is_a_local_fake(settings: Settings) -> bool:
    urls = settings.cloud_tasks.api_url, f"//{settings.cloud_tasks.metadata_host}"
    return all(map(is_on_loopback, urls))
