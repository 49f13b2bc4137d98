"""Whose words a reply holds: the agent's own, or a draft, a quotation or somebody's report."""

import re

_QUOTATION = "\ufffc"  # stands where one was
_QUOTED = re.compile(
    r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|```.{0,2000}?```|`[^`\n]*`|^ {0,3}(?:>|&gt;)[^\n]*"
    r"|\"[^\"\n]*\"|^\"[^\"]{1,2000}\"$|„[^„“”]*[“”]|“[^“”]*”|«[^«»]*»|»[^«»\n]*«"
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}'(?!\w)",
    re.MULTILINE | re.DOTALL,
)
_DRAFTING = (
    r"draft\w*|templates?|wording|re(?:writ|word|phras)\w+|translat\w+|letter|auto-?repl\w+"
    r"|announcement|transcript|(?:meeting|standup"
    r"|call) notes|action items|poem|haiku|lyrics|caption"
    r"|verbatim|out[- ]of[- ]office|voicemail|formal|casual|polite\w*|friendl\w+|polished|corrected"
    r"|grammar|edited|shortened|tightened|proofread"
    r"|(?:could|can|might|to|would|'d) (?:\w+ )?(?:say|send|write|post|paste|answer|reply)"
    r"|(?:try|send|use|paste|like|about) this|something like|how about|as follows|for instance"
    r"|for example|for the (?:customer|client)|tell (?:him"
    r"|her|them)|in (?:english|german|french|spanish)"
    r"|entwurf|vorlage|vorschlag|übersetzung|formulier\w+"
    r"|auf \w+sch|könnte\w* (?:\w+ ){0,3}(?:schreiben|antworten|sagen)"
    r"|brouillon|modèle|traduction|proposition|en (?:anglais|français)|pourr\w+ (?:\w+ )?écrire"
    r"|borrador|plantilla|traducción|en (?:inglés|español)|podrías? (?:escribir|decir|responder)\w*"
)
_A_TEXT = (
    r"versions?|examples?|e-?mail|repl(?:y|ies)|response|message|(?:a|the|your|short|quick) (?:note"
    r"|post)|story|script|sample|suggest\w+|options?|copy|status page|antwort|nachricht|réponse"
    r"|respuesta|mensaje|correo"
)
_REPORTING = (
    r"wrote|writes|said|says|replied|reads|commented|posted|sent|schrieb|écrit|dit|escribió|dijo"
)
_REPORTED = re.compile(
    rf"\b(?:{_REPORTING})\b[^:.!?\n]{{0,40}}:(?!\s+{_QUOTATION})(?:\n+[^\n]*| [^.!?\n]*)"
)
# "Here is a draft:", unless a quotation follows, whose marks say where it ends.
_LEAD_IN = re.compile(
    rf"(?<!thanks for the )(?<!error )\b(?:{_DRAFTING}|{_A_TEXT})\b[^:.!?\n]{{0,120}}"
    rf"(?::(?=\s)|(?:(?<=this)|(?<=follows))[.?!](?=\n))(?!\s*{_QUOTATION})"
)
_GREETING = (
    r"(?:dear|hi|hello|hey|good (?:morning|afternoon)|hallo|liebe[rs]?|sehr geehrte\w*|guten tag"
    r"|bonjour|salut|ch[eè]re?s?|madame|monsieur|hola|estimad[oa]s?|querid[oa]s?|buenos días)\b"
)
_LETTER_START = re.compile(
    rf"^(?:(?:subject|betreff|objet|asunto) ?:|{_GREETING}[^\n.!?]{{0,40}}[,:]$"
    rf"|dear |(?<=\n\n){_GREETING}[ ,])",
    re.MULTILINE,
)
_SIGN_OFF = (
    r"(?:(?:best|kind|warm|many|all the|yours|viele|beste|liebe|mit freundlichen|bien|un) )?"
    r"(?:best|regards|wishes|sincerely|faithfully|cheers|warmly|thanks(?: again)?|thank you"
    r"|grüßen?|gruß|cordialement|à vous|saludos?|atentamente|abrazo)"
)
_DRAFT_END = re.compile(rf"^(?:{_SIGN_OFF}[,.!]?\n+[^\n]{{1,40}}|-{{3,}})$", re.MULTILINE)
_BETWEEN_RULES = re.compile(r"^-{3,}$.*?^-{3,}$", re.MULTILINE | re.DOTALL)
_SIGNED = re.compile(
    rf"\b{_SIGN_OFF},\s+[\w\[\] .]{{1,30}}$|^[—–-] ?\w+$|\[(?:your )?name\]", re.MULTILINE
)

# Anywhere in a reply, these suggest that it holds a text for somebody else.
_MAY_BE_A_DRAFT = re.compile(
    rf"\b(?:{_DRAFTING})\b(?![^\n]{{0,120}}\s*{_QUOTATION})|^{_GREETING}[ ,!](?!there)|,$"
    r"|\b(?:here(?:'s| is| are| you go)|hier ist|voici|aquí tienes)\b(?![^\n]{0,200}\s*[-*•\ufffc])"
    r"|(?:^|[.!] )(?:thanks?(?: you)?(?: so much)?,? (?:for"
    r"|\w+,)|sorry for|apologies|(?:vielen )?dank"
    r"|merci|gracias)|\bthank you\b"
    r"|^\w[^\n.!?:]{0,40}[\w)]\n",  # a bare line, such as a title or a name under a letter
    re.MULTILINE,
)
_HEADING = re.compile(r"^(?:#|\*\*[^*\n]+\*\*$).*", re.MULTILINE | re.DOTALL)
_OWN_LEAD_IN = r"ok(?:ay)?|sure|done|noted|got it|all set|update|status|note|next|plan|yet|running"
_AFTER_A_COLON = re.compile(
    rf"(?P<own>\b(?:{_OWN_LEAD_IN})):|:[ \t]*\n\s*[^\n]+(?:\n[^\n]+)*|: (?!{_QUOTATION})[^\n]*"
)
_SET_APART = re.compile(
    r"^(?: {4}|\t| *(?:[-*•+|#]|\d+[.)]) )[^\n]*|(?<![\w*])([*_])[^*_\n]+\1(?![\w*])"
    r"|^-{3,}$.*?(?:^-{3,}$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_ASKS_FOR_A_TEXT = re.compile(
    r"(?:^|[.!?:,] |please |you |help me )(?:draft|write|compose|re(?:write|word|phrase)|translate"
    r"|proofread|polish|role-?play|pretend)\b|\bhow (?:do|would|should) (?:i|you) (?:say|reply)"
    r"|\b(?:übersetze|formuliere|entwirf|traduis|rédige|traduce|redacta)",
    re.IGNORECASE | re.MULTILINE,
)


def asks_for_a_text(request: str) -> bool:
    """Then the whole reply may be that text, with nothing around it to say so."""
    return bool(_ASKS_FOR_A_TEXT.search(request))


def perhaps_own(reply: str) -> str:
    """In lower case, without what is plainly not the agent's: quotations, code and drafts."""
    return _REPORTED.sub("", _without_drafts(_plain(reply).replace("*", "")))


def surely_own(reply: str) -> str:
    """Also without whatever could be another's: lists, italics, and what a colon introduces."""
    text = _plain(reply)
    unmarked = text.replace("*", "")
    if _draft_start(unmarked) or _SIGNED.search(unmarked) or _MAY_BE_A_DRAFT.search(unmarked):
        return ""
    text = _SET_APART.sub(_QUOTATION, _HEADING.sub("", text)).replace("*", "")
    return _AFTER_A_COLON.sub(lambda found: f"{found['own']}." if found["own"] else ":", text)


def _plain(reply: str) -> str:
    lines = reply.lower().replace("’", "'").replace("‘", "'").splitlines()
    return _QUOTED.sub(_QUOTATION, "\n".join(line.rstrip() for line in lines))


def _draft_start(text: str) -> re.Match[str] | None:
    found = filter(None, (_LEAD_IN.search(text), _LETTER_START.search(text)))
    return min(found, key=lambda start: start.start(), default=None)


def _without_drafts(text: str) -> str:
    """Leaves what comes before the first draft, and what comes after the last."""
    if not (start := _draft_start(text)):
        return _BETWEEN_RULES.sub("", _SIGNED.split(text)[-1])
    before, rest = text[: start.start()], text[start.end() :]
    if start.re is _LETTER_START:
        rest = text[start.start() :]
    if start.re is _LEAD_IN and not rest.startswith("\n"):  # it is on the same line
        after = rest.partition("\n")[2]
        return before if _SIGNED.search(after) else f"{before}\n{after}"
    rest = rest.lstrip("\n-")
    if ends := list(_DRAFT_END.finditer(rest)):
        return f"{before}\n{rest[ends[-1].end() :]}"
    # With nothing to mark its end, a last paragraph may be the agent's own again.
    body, _, last = rest.rpartition("\n\n")
    only_the_opening = _LETTER_START.match(body.rpartition("\n")[2])
    return f"{before}\n{last}" if body and not only_the_opening else before
