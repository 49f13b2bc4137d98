"""Meta's ways of failing, sorted by what the caller should do next.

The code decides, since one HTTP status stands for many causes, and a late failure has none.
"""

from checkback_channels.posts import Refused
from checkback_channels.transport import NotDone
from checkback_channels.values import Json, Unavailable
from checkback_channels.windows import Closed

WINDOW_CLOSED = 131047
OPTED_OUT = 131050
BAD_PARAMETER = 100
BAD_TOKEN = (0, 102, 190)
ABOUT_A_TEMPLATE = range(132000, 133000)
SECONDS_BETWEEN_POSTS = 6
"""To one person, on average."""

_NO_SUCH_OBJECT = 33
_TOO_MANY_TO_ONE = 131056
_BUSY = (4, 17, 613, 80007, 80008, 130429, 131016, 131057, 133004, _TOO_MANY_TO_ONE)
_MAY_HAVE_WORKED = (1, 2, 131000, 135000)
_CHECK_THE_IDS = "Check WHATSAPP_PHONE_NUMBER_ID and WHATSAPP_ACCOUNT_ID."
_ACCOUNT_FIXES = {
    **dict.fromkeys(BAD_TOKEN, "Put a system user's token in WHATSAPP_TOKEN."),
    **dict.fromkeys(
        (3, 10, *range(200, 300), 131005),
        "Give the token's user the WhatsApp account, and the permissions "
        "whatsapp_business_messaging and whatsapp_business_management.",
    ),
    **dict.fromkeys((368, 131031, 131048), "See the account's restrictions in WhatsApp Manager."),
    131042: "Correct the account's payment method in WhatsApp Manager.",
    **dict.fromkeys((131045, 133010), "Register the number with the Cloud API."),
}
_PLAIN_WORDS = {
    # Meta's own words may quote the token, or the time, which would make each a new alert.
    **dict.fromkeys(BAD_TOKEN, "the token is wrong or has expired"),
    131026: "that person cannot receive it",
    131030: "a test number reaches only the people on its list",
    131049: "Meta limits the marketing that one person gets",
    OPTED_OUT: "that person has stopped marketing messages",
}


class AccountBroken(NotDone):
    """Not final: posts wait until the operator has mended it."""

    def __init__(self, reason: str, fix: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.fix = fix
        self.code = code

    @property
    def problem(self) -> str:
        return f"{self}. {self.fix}"


class Rejected(Exception):
    """Asking again will not help."""

    def __init__(self, reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.code = code


def classify(error: Json, http_status: int = 200) -> Unavailable | Rejected:
    """`error` is from an answer or from a `failed` status, and may be empty."""
    code = error.get("code")
    if not isinstance(code, int):
        return _by_status(http_status)
    words = f"{_PLAIN_WORDS.get(code) or _words(error)} (code {code})"
    if code in _ACCOUNT_FIXES:
        return AccountBroken(f"Meta refuses the account: {words}", _ACCOUNT_FIXES[code], code)
    if code == BAD_PARAMETER and error.get("error_subcode") == _NO_SUCH_OBJECT:
        return AccountBroken(f"Meta does not know that id (code {code})", _CHECK_THE_IDS, code)
    if code in _BUSY or http_status == 429:
        seconds = SECONDS_BETWEEN_POSTS if code == _TOO_MANY_TO_ONE else None
        return NotDone(f"WhatsApp is busy: {words}", seconds)
    if code in _MAY_HAVE_WORKED or http_status >= 500:
        return Unavailable(f"WhatsApp failed: {words}")
    return Rejected(f"WhatsApp refused it: {words}", code)


def as_final(failure: Unavailable | Rejected) -> Refused | Closed:
    if isinstance(failure, Rejected) and failure.code == WINDOW_CLOSED:
        return Closed("WhatsApp's 24-hour window is closed")
    return Refused(str(failure))


def _by_status(status: int) -> Unavailable:
    """An answer with no code is not the API's own: a proxy's, or that of a wrong address."""
    if status == 429:
        return NotDone("WhatsApp is busy (HTTP 429)")
    if status == 200:
        return Unavailable("WhatsApp failed, and gave no reason")
    if 300 <= status < 500 and status != 408:
        fix = "Check WHATSAPP_TOKEN, and WHATSAPP_API_URL if it is set."
        return AccountBroken(f"Meta's API answered HTTP {status}", fix)
    return Unavailable(f"WhatsApp gave no usable answer (HTTP {status})")


def _words(error: Json) -> str:
    data = error.get("error_data")
    details = data.get("details") if isinstance(data, dict) else None
    words = details or error.get("message") or error.get("title") or "no reason given"
    return str(words)[:300].rstrip(". ")
