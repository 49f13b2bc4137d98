"""Something to check in `dev`: a deploy that takes two minutes by the bot's clock."""

from datetime import datetime, timedelta

from aiohttp import web

from checkback.http.endpoints import Call, Endpoints
from checkback.http.pages import redirect, render
from checkback_scheduler import Store

routes = Endpoints()

PATH = "/sample/deploy"
_TAKES = timedelta(minutes=2)


@routes.page("GET", PATH, "person", dev_only=True)
async def show_deploy(call: Call) -> web.Response:
    finished = call.runtime.clock.now() >= await start(call.runtime.store) + _TAKES
    return render(call, "sample_deploy.html", finished=finished)


@routes.page("POST", PATH, "person", dev_only=True)
async def deploy_again(call: Call) -> web.Response:
    await start(call.runtime.store, again=True)
    return redirect(call, PATH)


async def start(store: Store, again: bool = False) -> datetime:
    async with store.state.edit("sample_deploy") as deploy:
        if again or not deploy.value:
            deploy.value["started_at"] = store.clock.now().isoformat()
    return datetime.fromisoformat(deploy.value["started_at"])
