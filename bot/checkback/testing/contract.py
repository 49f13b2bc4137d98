"""What every channel must do. Subclass it in a pytest module and give it a `rig` fixture."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from checkback_channels.posts import Absent, Delivered, Post, Unconfirmed
from checkback_channels.protocol import Channel
from checkback_scheduler import channel_name, new_id


@dataclass(frozen=True)
class ChannelRig:
    """What the contract's tests need of your channel and of its fake platform."""

    channel: Channel
    """Started, and talking to a fake of its platform."""
    new_thread: Callable[[], Awaitable[str]]
    """Has a person start a thread there, and returns its id."""
    posted: Callable[[str], Awaitable[Sequence[str]]]
    """The texts of the bot's posts in a thread, oldest first, as the platform holds them."""


def _post(thread: str, text: str, human_initiated: bool = True) -> Post:
    now = datetime.now(UTC)
    return Post(
        new_id(), thread, text, human_initiated=human_initiated, created_at=now, first_sent_at=now
    )


@pytest.mark.asyncio
class ChannelContract:
    """The tests that every channel must pass. They run in your subclass, with your `rig`."""

    async def test_ids_and_destinations_start_with_its_name(self, rig: ChannelRig) -> None:
        thread = await rig.new_thread()
        destination = await rig.channel.destination(thread)
        assert thread.startswith(f"{rig.channel.name}:")
        assert channel_name(destination.name) == rig.channel.name

    @pytest.mark.parametrize("human_initiated", [True, False])
    async def test_a_post_lands_in_its_thread_alone(
        self, rig: ChannelRig, human_initiated: bool
    ) -> None:
        thread, other = await rig.new_thread(), await rig.new_thread()
        result = await rig.channel.send(_post(thread, "Grüße, 世界 🙂", human_initiated))
        assert isinstance(result, Delivered)
        [text] = await rig.posted(thread)
        assert "Grüße, 世界 🙂" in text
        assert not await rig.posted(other)

    async def test_posts_keep_their_order(self, rig: ChannelRig) -> None:
        thread, words = await rig.new_thread(), ["first", "second"]
        for word in words:
            assert isinstance(await rig.channel.send(_post(thread, word)), Delivered)
        posted = await rig.posted(thread)
        assert all(word in text for word, text in zip(words, posted, strict=True))

    async def test_a_post_that_was_never_sent_is_absent(self, rig: ChannelRig) -> None:
        """Or unconfirmed, on a platform that cannot be read back."""
        thread = await rig.new_thread()
        await rig.channel.send(_post(thread, "same words"))
        result = await rig.channel.reconcile(_post(thread, "same words"))
        assert isinstance(result, Absent | Unconfirmed)

    async def test_a_post_whose_answer_was_lost_appears_once(self, rig: ChannelRig) -> None:
        post = _post(await rig.new_thread(), "only once")
        await rig.channel.send(post)
        result: object = await rig.channel.reconcile(post)
        if result == Absent():
            result = await rig.channel.send(post)
        assert isinstance(result, Delivered | Unconfirmed)
        assert len(await rig.posted(post.thread)) == 1

    async def test_splitting_loses_no_words(self, rig: ChannelRig) -> None:
        words = [f"word{number}" for number in range(6000)]
        text = "\n".join(" ".join(words[i : i + 10]) for i in range(0, len(words), 10))
        parts = rig.channel.split(text)
        assert " ".join(parts).split() == words
        assert list(rig.channel.split("short")) == ["short"]
        assert isinstance(
            await rig.channel.send(_post(await rig.new_thread(), parts[0])), Delivered
        )

    async def test_catching_up_leaves_out_its_own_posts(self, rig: ChannelRig) -> None:
        thread = await rig.new_thread()
        await rig.channel.send(_post(thread, "my own words"))
        news = await rig.channel.catch_up(thread, {}, human_initiated=True)
        assert news.gone is None
        assert not any("my own words" in remark.text for remark in news.remarks)
        again = await rig.channel.catch_up(thread, news.state or {}, human_initiated=False)
        assert not again.remarks
