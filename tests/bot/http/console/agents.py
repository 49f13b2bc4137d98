"""An agent that checks a build, spends a little, and says where each of its texts came from."""

from checkback.core.turn import Silence, Usage

USED = Usage(dollars=0.25, tokens=1200, requests=1)


def checker(word):
    """Every text that it writes holds `word`. It reports only once the build has passed."""

    async def run(turn):
        await turn.meter.reserve(USED)
        await turn.meter.settle(USED, USED)
        if turn.human_initiated:
            wanted = {"instruction": f"{word} instruction", "key": f"{word}-key"}
            if "watch" in turn.text:
                await turn.call("watch", wanted | {"check": "build", "argument": word})
            else:
                repeat = {"every_minutes": 10, "only_if_news": True}
                await turn.call("schedule_follow_up", wanted | repeat)
            return "Done."
        found = await turn.call("run_check", {"check": "build", "argument": f"{word} argument"})
        return f"{word} post" if "passed" in found.result else Silence(f"{word} reason")

    return run
