"""A bot for `checkback serve`, with a faster clock and perhaps one safeguard taken out."""

import os
from dataclasses import replace
from unittest.mock import AsyncMock, patch

from benchmarks.chaos.clock import FastClock
from checkback import Bot
from checkback.agents.model import guarded
from checkback.dispatch.post_sender import PostSender
from checkback.inbound import outsiders
from checkback_channels.posts import Delivered
from checkback_channels.slack.inbound import context
from checkback_channels.whatsapp import attempts
from checkback_channels.whatsapp.people import People
from checkback_scheduler.mailbox import commits, threads
from checkback_scheduler.worker.lane import Lane
from checkback_scheduler.worker.turn_lane import TurnLane


def remove_fencing():
    """A turn commits as if it still held its thread, and is not interrupted when it does not."""
    finish = commits.finish

    async def finish_regardless(connection, batch):
        rows = await threads.lock(connection, {claim.thread.id for claim, _ in batch})
        forged = [
            (replace(claim, token=row.turn_token, thread=row.thread), result)
            for claim, result in batch
            for row in [rows[claim.thread.id]]
        ]
        return await finish(connection, forged)

    patch.object(commits, "finish", finish_regardless).start()
    patch.object(TurnLane, "renew", Lane.renew).start()


def remove_reconciling():
    """A post whose fate is unknown is simply sent again."""

    async def assume_absent(self, delivery):
        return None

    patch.object(PostSender, "reconcile", assume_absent).start()


def remove_holding():
    """Every failed request counts as its input's fault."""
    patch.object(guarded, "fault_of", lambda error: None).start()


def remove_doubting():
    """A WhatsApp post of which no status comes counts as delivered."""
    patch.object(attempts, "Unconfirmed", lambda reason: Delivered()).start()


def remove_stopping():
    """An outsider's STOP is taken in, and changes nothing."""
    patch.object(outsiders, "_silence", AsyncMock(return_value=[])).start()


def remove_addressing():
    """Now and then, a WhatsApp post goes to whom the one before it went."""
    address, latest = People.address, []

    async def stale_address(self, thread):
        latest.append(await address(self, thread))
        return latest[-2 if len(latest) % 5 == 0 else -1]

    patch.object(People, "address", stale_address).start()


if sabotage := os.environ["CHAOS_SABOTAGE"]:
    globals()[f"remove_{sabotage}"]()

# In a rush, a follow-up waits a real minute for its turn to read a Slack thread.
context.PATIENCE /= FastClock.speed
bot = Bot(clock=FastClock())
