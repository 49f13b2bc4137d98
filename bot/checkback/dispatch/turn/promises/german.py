"""How a promise to come back is made in German."""

from checkback.dispatch.turn.promises.language import CLOCK, START, Language

_GAP = r"(?:(?!nicht|kein|nie\b)[\w:.-]+ ){0,10}?"


def _ich(verb: str, rest: str = "") -> str:
    """German puts "ich" on either side of the verb, or drops it, and the rest at the end."""
    head = rf"(?:ich (?:{verb})e?|(?:{verb})e? ich)"
    return rf"{head} {_GAP}(?:{rest})" if rest else head


_UNDENIED = r"(?!, dass|[^,]{0,40}\b(?:nicht|nie|kein\w*)\b)"
GERMAN = Language(
    promise="(?:{}){}".format(
        "|".join(
            (
                _ich("meld", "mich") + rf"|{START}melde mich",
                _ich("sag|geb", "bescheid") + "|" + _ich("lass", "wissen"),
                _ich("erinner|benachrichtig|informier|ping", "dich|sie|euch") + "(?! daran, dass)",
                _ich("behalt|halt|hab", "im auge|im blick|auf dem laufenden"),
                _ich("bleib", "dran") + "|" + _ich("komm", "zurück"),
                _ich("beobacht|überwach") + "|" + _ich("hak|fass", "nach"),
                _ich("werd", "melden|erinnern|bescheid|benachrichtigen|informieren|beobachten"),
                _ich("werd", "überwachen|im auge|auf dem laufenden|nachhaken|zurückkommen"),
                rf"erinnerung {_GAP}(?:gesetzt|eingerichtet|gestellt|geplant|erstellt|steht)",
                rf"(?:du hörst|hörst du|sie hören|hören sie) {_GAP}von mir",
                rf"(?:bekommst|erhältst|erhalten sie|sie erhalten) {_GAP}(?:erinnerung|von mir)",
            )
        ),
        _UNDENIED,
    ),
    act=_ich("schau|seh|guck|(?:über)?prüf|check|frag|versuch|schick|schreib|bericht|werd")
    + _UNDENIED,
    later=(
        r"in (?:\w+ ){1,3}(?:minuten?|stunden?|tag|tagen|wochen?)|später|(?:über)?morgen|sobald"
        rf"|um \d+|{CLOCK}|heute (?:abend|nachmittag)|(?:mon|diens|donners|frei|sams|sonn)tag"
        r"|mittwoch|nächste woche|jede[n]? \w+|alle \w+ (?:minuten|stunden)|stündlich|täglich"
        r"|nachher"
    ),
    offer=(
        r"(?:wenn|falls|sobald) (?:du|sie|ihr) (?:mir \w+|(?:\w+ )?(?:willst|möchte\w+|magst|wollen"
        r"|wünsch\w+))|auf wunsch|bei bedarf|(?:sag|schick|gib|nenn)\w* (?:sie )?mir"
    ),
    denial=r"(?:keine|wie versprochen|sagte:?|schrieb:?) ",
)
