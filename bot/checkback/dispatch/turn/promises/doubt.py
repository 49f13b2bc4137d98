"""What a model is asked about a doubtful reply, and how its answer is read."""

import re

from checkback.core.turn import Reply

# One word costs less than the reply over again, and cannot change a draft in the copying.
QUESTION = (
    "Your reply was not posted yet: nothing is scheduled, and it may leave someone expecting you "
    "to come back later. If you meant that, schedule it now, or write the reply again without it. "
    "If the reply is right as it stands, such as a draft or what someone else will do, answer with "
    "the one word UNCHANGED."
)
_STANDS_BY = re.compile(r"\W*(?:UNCHANGED\b|(?i:unchanged)\W*$)")


def rewritten(answer: Reply) -> str | None:
    """The text that takes the reply's place. None if the model stands by it, or gives no other."""
    if not isinstance(answer, str) or not answer.strip() or _STANDS_BY.match(answer):
        return None
    return answer
