"""Threads on the fake Slack and Linear: people writing in them, and what the bot posted."""

from collections import Counter

from benchmarks.chaos.verdict import Post
from tests.support import fake_linear, fake_slack

SLACK_TROUBLES = {
    "time out": fake_slack.Fault(hang=True),
    "rate limit": fake_slack.rate_limit(1),
    "fail": fake_slack.Fault(status=503),
    "accept, then fail": fake_slack.Fault("internal_error", accept=True),
    "accept, then drop": fake_slack.Fault(accept=True, drop=True),
    "accept, then hang": fake_slack.Fault(accept=True, hang=True),
}


def linear_troubles():
    return {
        "time out": fake_linear.Fault.hang(applied=False),  # and lands late
        "rate limit": fake_linear.Fault.rate_limit(1),
        "fail": fake_linear.Fault.bad_gateway(),
        "accept, then fail": fake_linear.Fault.bad_gateway(applied=True),
        "accept, then drop": fake_linear.Fault.drop(),
        "accept, then hang": fake_linear.Fault.hang(),
    }


class Platforms:
    """Every fourth thread is on Linear. Slack's share channels in pairs, so a post can stray."""

    def __init__(self, slack, linear, random, trouble):
        self.slack, self.linear = slack, linear
        self.random, self.trouble = random, trouble
        self.troubles = Counter()
        self._roots = {}
        self._writer = linear.user("grace")
        slack.choose_fault = lambda method, _: self._choose(method, SLACK_TROUBLES)
        linear.chaos = lambda field: self._choose(field, linear_troubles())

    @property
    def environment(self):
        linear = {f"LINEAR_{key.upper()}": value for key, value in self.linear.key_settings.items()}
        return self.slack.environment() | linear

    def write(self, thread, text):
        """Returns a function that offers the webhook to a replica and gives the status."""
        return (self._write_in_linear if thread % 4 == 3 else self._write_in_slack)(thread, text)

    def release_hung_requests(self):
        self.slack.release()
        self.linear.release()

    def posts(self):
        threads = {place: thread for thread, (place, _) in self._roots.items()}
        in_slack = [
            Post(
                threads.get((post["channel"], post.get("thread_ts"))),
                post["text"],
                post["at"],
                deleted=post["ts"] not in self.slack.messages[post["channel"]],
            )
            for post in self.slack.posts
        ]
        return in_slack + [
            Post(threads.get((post["issueId"], post["parentId"])), post["body"])
            for post in self.linear.posts
        ]

    def _write_in_slack(self, thread, text):
        channel = f"C{thread // 2:08}"
        self.slack.add_conversation(channel, channel.lower())
        _, root = self._roots.get(thread, (None, None))
        payload = self.slack.mention_event(text, channel=channel, thread_ts=root)
        root = root or payload["event"]["ts"]
        self._roots[thread] = (channel, root), root

        async def offer(url, retry):
            return (await self.slack.deliver(payload, retry, f"{url}/slack/events"))[0]

        return offer

    def _write_in_linear(self, thread, text):
        _, root = self._roots.get(thread, (None, None))
        issue = root["issue"] if root else self.linear.issue()
        comment = self.linear.comment(issue, f"@checkback {text}", root, self._writer)
        root = root or comment
        self._roots[thread] = (issue["id"], root["id"]), root
        return lambda url, _: self.linear.deliver(url, self.linear.comment_event(comment))

    def _choose(self, operation, troubles):
        """Posts get most of the trouble. A read that is rate-limited holds up all of its kind."""
        posting = operation in ("chat.postMessage", "commentCreate")
        if self.random.random() >= self.trouble * (1 if posting else 0.2):
            return None
        kind = self.random.choice(list(troubles))
        self.troubles[kind] += 1
        return troubles[kind]
