"""Whether a message that does not mention the bot is an answer to it."""

import re

from checkback_channels.slack import ids, plain_text
from checkback_channels.slack.client import errors, history
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.ui.compose import delivery_id
from checkback_channels.values import Json

_ANY_MENTION = re.compile(r"<(?:@|!(?:subteam|here|channel|everyone|group))")
_LOOK_BACK = 2 * 3600
_MOST_PAGES = 4


async def answers_the_bot(api: Api, event: Json) -> bool:
    """Slack is asked only about those who were just spoken to. Raises `Passing`."""
    in_a_thread = event.get("thread_ts") not in (None, event["ts"])
    if not (in_a_thread and api.host.rules.hear_replies):
        return False
    if _ANY_MENTION.search(plain_text.markup_of({**event, "attachments": ()})):
        return False
    place, sent = ids.Place.of(event), ids.moment(event["ts"])
    if not (posts := await api.host.posts_to_answer(place.thread, ids.person_id(event["user"]))):
        return False
    # Events come in any order and some never do, so the thread says whose message was last.
    try:
        reading = await history.read(api, place, f"{sent - _LOOK_BACK:.6f}", _MOST_PAGES)
    except errors.SlackError as error:
        if isinstance(error, errors.Passing):
            raise
        return False
    if isinstance(reading.cut_short, errors.Passing):
        raise reading.cut_short
    earlier = [message for message in reading.messages if ids.moment(message["ts"]) < sent]
    if reading.cut_short or not earlier:
        return False
    return not posts.isdisjoint([earlier[-1]["ts"], delivery_id(earlier[-1])])
