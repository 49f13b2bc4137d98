"""How a promise to come back is made in German."""

from checkback.dispatch.turn.promises.language import CLOCK, START, Language, Signs

_GAP = r"(?:(?!nicht|kein|nie\b)[\w:.-]+(?: |,(?= \d| \w+tag) )){0,10}?"


def _ich(verb: str, rest: str = "") -> str:
    """German puts "ich" on either side of the verb, or drops it, and the rest at the end."""
    head = rf"(?:ich (?:{verb})e?|(?:{verb})e? ich)"
    return rf"{head} {_GAP}(?:{rest})" if rest else head


_UNDENIED = r"(?!, dass|[^,]{0,40}\b(?:nicht|nie|kein\w*)\b)"
_RETURNS = (
    _ich("meld", "mich") + rf"|(?:{START}|und )melde mich",
    _ich("sag|geb", "bescheid") + "|" + _ich("lass", "wissen"),
    _ich("erinner|benachrichtig|informier|ping", "dich|sie|euch") + "(?! daran, dass)",
    _ich("behalt|halt|hab", "im auge|im blick|auf dem laufenden"),
    _ich("bleib", "dran") + "|" + _ich("komm", "zurück"),
    _ich("beobacht|überwach") + "|" + _ich("hak|fass", "nach"),
    _ich("werd", "melden|erinnern|bescheid|benachrichtigen|informieren|beobachten"),
    _ich("werd", "überwachen|im auge|auf dem laufenden|nachhaken|zurückkommen"),
    rf"(?:du hörst|hörst du|sie hören|hören sie) {_GAP}von mir",
    rf"(?:bekommst|erhältst|erhalten sie|sie erhalten) {_GAP}von mir",
)
_LOOKS = "schau|guck|(?:über)?prüf|check|frag|versuch|schick|schreib|bericht"
_REMINDER = r"(?:erinnerung|wecker|timer|wiedervorlage|reminder|überwachung|benachrichtigung)"
GERMAN = Language(
    promise=Signs(f"(?:{'|'.join(_RETURNS)}){_UNDENIED}", _ich(_LOOKS) + _UNDENIED),
    claim=Signs(
        rf"{_REMINDER} {_GAP}(?:gesetzt|eingerichtet|gestellt|geplant|erstellt|steht|angelegt|aktiv"
        r"|gespeichert|läuft|kommt|eingetragen)"
    ),
    hint=Signs(
        rf"(?:{_ich('werd|kümmer|bleib|meld|klär')}|{_ich('geh', 'nach')}"
        rf"|{_ich('bin', 'dran')}|ich passe auf"
        rf"|{_ich('schau|seh', 'an')}|{START}(?:bleibe|gebe|sage|schaue|prüfe|behalte|kümmere)"
        rf"|(?:bekommst|kriegst|erhältst|erhalten|bekommen|wirst|werden sie) {_GAP}(?:{_REMINDER}"
        r"|bescheid|erinnert|benachrichtigt|hier)|eingeplant|vorgemerkt|(?:update|mehr|info) folgt"
        r"|bis (?:gleich|später|dann|morgen)\W*$|einen (?:moment|augenblick)|wird erledigt"
        rf"|auf dem schirm|lass mich {_GAP}(?:prüfen|klären|nach\w+)){_UNDENIED}",
        rf"(?:ich (?!habe|hatte|sehe|k[aöo]nn|würde|empfehle|glaube|denke|meine)\w+e"
        r"|(?!habe|hatte|k[öo]nnte|würde|wie|empfehle)\w+e ich|notiert|eingetragen|eingerichtet"
        rf"|nächste[rs]? (?:check|prüfung|update|versuch)|erfährst|hörst"
        rf"|(?:bekommst|kriegst)(?![^.]{{0,60}} von (?!mir))|weiß ich|von mir){_UNDENIED}",
    ),
    later=(
        r"in (?:\w+ ){1,3}(?:minuten?|stunden?|tag|tagen|wochen?)|später|(?:über)?morgen|sobald"
        rf"|um \d+|{CLOCK}|heute (?:abend|nachmittag)|(?:mon|diens|donners|frei|sams|sonn)tag"
        r"|mittwoch|nächste woche|jede[n]? \w+|alle \w+ (?:minuten|stunden)|stündlich|täglich"
        r"|nachher"
    ),
    offer=(
        r"(?:wenn|falls|sobald) (?:du|sie|ihr) (?:mir \w+|(?:\w+ )?(?:willst|möchte\w+|magst|wollen"
        r"|wünsch\w+))|wenn du (?:\w+ ){0,2}schickst|auf wunsch"
        r"|bei bedarf|(?:sag|schick|gib|nenn)\w* (?:sie )?mir"
    ),
    denial=r"(?:keine|wie versprochen|sagte:?|schrieb:?) ",
    hearsay=r"sagte?|schr(?:ieb|eibt)|meinte?|laut|heißt|bedeutet|beispiel|etwa|antwortete?|means",
    agreement=r"alles klar|geht klar|okay|erledigt|gerne?|klar|mach ich|(?:ist )?notiert|abgemacht",
    negation=r"nicht|kein\w*|gelöscht|abgesagt|storniert|war|ist(?! notiert)|sind",
)
