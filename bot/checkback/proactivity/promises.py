"""Whether a reply says that the agent itself will come back later.

Covers English, German, French and Spanish. Every gap in a pattern is bounded, so the time taken
is linear in the length of the reply.
"""

import re
from dataclasses import dataclass

_NOT_THE_AGENTS_WORDS = re.compile(
    r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`|^ {0,3}>[^\n]*|\"[^\"\n]*\"|„[^„“”\n]*[“”]"
    r"|“[^“”\n]*”|«[^«»]*»|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}'(?!\w)",
    re.MULTILINE | re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?<=[.!?…;])(?<![ap]\.m\.) |\n")
_REACH = 160
"""How far from a verb the words that qualify it are sought."""


@dataclass(frozen=True)
class _Language:
    promise: str
    """Means "later" on its own: "I'll let you know"."""
    act: str
    """Is a promise only with a `later` near it: "I'll look"."""
    later: str
    offer: str
    """Near the verb, makes it depend on the person: "if you like"."""
    denial: str
    """Just before the verb, denies it or puts it in another's mouth."""

    def promises(self, sentence: str) -> bool:
        for found in re.finditer(rf"\b(?:(?P<plain>{self.promise})|{self.act})\b", sentence):
            start = max(found.start() - _REACH, 0)
            near = sentence[start : found.end() + _REACH]
            if (
                (found["plain"] or re.search(rf"\b(?:{self.later})\b", near))
                and not re.search(rf"\b(?:{self.offer})\b", near)
                and not re.search(rf"\b(?:{self.denial})$", sentence[start : found.start()])
            ):
                return True
        return False


_START = r"(?:^|(?<=[,:—–-] )|(?<=[—–]))"
_CLOCK = r"\d\d?:\d\d"

_WILL = (
    r"(?:(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are) (?:going to|gonna|set to|scheduled to)"
    rf"| (?:plan|intend|promise) to)|{_START}(?:(?:ok|okay|sure|and) )?(?:will|going to|gonna)) "
    r"(?:(?:\w+ly|also|then|just|still|now|go ahead and|\w+ sure to|try to|take care of) ){0,3}"
)
_RETURN = (
    r"(?:check|report|circle|loop|come|get|be|write|swing|pop)(?:ing)? (?:right )?back"
    r"(?! to (?:work|the|th\w+ point)| up)|check in(?! the \w+ (?:file|code))|revisit"
    r"|(?:be )?follow(?:ing)?[ -]up|touch base|be in touch|reach out|return with|track (?:it|this)"
    r"|(?:remind|ping|nudge|alert|dm|poke|buzz|wake|message|reminding) (?:you|u)(?! that)|notify"
    r"|update (?:you|(?:the|this) thread)|let (?:[\w@']+ ){1,2}know(?! that| (?:right )?now)"
    r"|(?:re-?check|(?:check|look)(?: \w+){0,2} again)(?! (?:right )?now)|keep looking"
    r"|(?:be )?keep(?:ing)? (?:(?:an?|my) (?:close )?eye|tabs|watch"
    r"|(?:\w+ ){1,2}(?:posted|updated|informed|in the loop))|stay on (?:top|it|this)"
    r"|(?:keep|continue|be|start)(?: on| to)? (?:check|watch|monitor|poll|track|try|retry)(?:ing)?"
    r"|monitor|watch(?! my| out)|poll|(?:send|give|drop|shoot|post|set|schedule)(?: you| up)?"
    r" (?:an?|the|another)(?: \w+)? (?:reminder|nudge|ping|shout|heads[- ]up|line|update|follow-up)"
)
_NO_RETURN = (
    r"not|never|no|stop|cancel|need|assume|leave|have to|be (?:here|around|happy|glad|honest|able"
    r"|unable|off)(?! at)|keep (?:that|this|it) (?:in|short)|note|explain|describe|use|skip|admit"
    r"|ignore|bet|guess|treat|take (?:that|it|your)|stay (?:quiet|silent|out)|walk|show|focus|only"
    r"|hold off|remove|drop (?:it|the|that)|delete|refrain|avoid|forget|lose|wait for you\w*|list"
    r"|let you|draft|keep the|put it|give you an example|start (?:by|with)|go with|call (?:it|this)"
    r"|\w+ly|also|then|just|still"
)
_FOLLOW_UP = r"(?:reminder|follow[- ]?up|check-(?:in|back)|re-?check|watch|timer|nudge|ping)s?"
_ENGLISH = _Language(
    promise=(
        rf"{_WILL}(?:{_RETURN})|i(?:'ll|'m on it| will) (?!not)[^.]{{0,80}}?\b(?:and|then) "
        rf"(?:will )?(?:{_RETURN}|tell you (?:when|if))|i'll wait (?:for"
        rf"|until) (?!you)[^.]{{1,60}} (?:and|then)"
        r"|i(?:'ve| have)? (?:just |now |also |gone ahead and )?(?:set|(?:re)?scheduled|created"
        r"|queued|added|booked|put|armed|moved|got|snoozed)(?: up| in| myself| you)? (?:\w+ )"
        rf"(?:[\w-]+ ){{0,2}}{_FOLLOW_UP}(?! (?:to|in) the (?:code|doc)| earlier| yesterday| last)"
        rf"|(?:i(?:'ve| have)? |{_START})scheduled an? (?:[\w-]+ ){{0,2}}(?:check|{_FOLLOW_UP})"
        rf"|{_FOLLOW_UP}(?:'s| is| are| has been| have been)?(?: now| all)? (?:set|(?:re)?scheduled"
        r"|created|booked|armed|in place|moved)(?! by| earlier| yesterday)"
        r"|i(?:'m| am)(?: now| still| already)? (?:watching|monitoring|polling|keeping (?:an eye"
        r"|tabs|watch))|(?:you'll|you will|expect to) (?:hear from me|be (?:the first to|reminded))"
        r"|(?:you'll|you will|i'll make sure you) (?:get|receive|see|have) an? (?:reminder|nudge"
        r"|ping|heads[- ]up|\w+ (?:from me|here|in this thread))|stay tuned"
        r"|(?:^|i'm |i am )(?:setting|scheduling)(?: up)? (?:an?|the) (?:reminder|follow-up)(?= for"
        r"| to)|i(?:'ve| have) started (?:watching|monitoring)|count on me to (?:remind|check"
        r"|follow)|will (?:arrive|be (?:posted|sent|notified|pinged)) (?:here|in this thread)"
        r"|you'll be (?:notified|pinged) (?:here|in this thread)|look out for my|on my schedule for"
        r"|expect (?:an?|my) (?:\w+ ){1,2}(?:from me|here)|(?:more|updates?) to (?:come|follow)"
        r"|next (?:check|update|look|reminder)(?:-in)?(?::| is| will be)? (?:at|in|on|tomorrow)"
    ),
    act=(
        rf"{_WILL}(?!(?:{_NO_RETURN}|you|the|it|this|that)\b)\w+(?!:| you that)"
        rf"|let me (?:{_RETURN}|(?:check|look|try)(?: \w+)? again|take another)"
        rf"|{_START}(?:(?:re-?)?checking|reminding you|watching|polling|retrying|back(?= in| at)"
        r"|(?:talk to|see) you|(?:re)?scheduled(?= for)|expect an? (?:update|reminder|ping))"
        r"(?! [^,]{0,60}\b(?:is|was|would|will|might|may|should|can|helps|show\w+|as promised)\b)"
        r"|i(?:'m| am) (?:checking|looking) (?:back|again)"
        r"|i(?:'ve| have) (?:(?:scheduled|set) myself|made a note to|scheduled (?:it|this) to)"
    ),
    later=(
        r"(?:in|after|within|wait|give (?:it|me)) (?:[\w~.-]+ ){0,4}(?:sec(?:ond)?s?|min(?:ute)?s?"
        r"|hours?|days?|weeks?|months?|bit|while|morning|afternoon|evening)|in \d\d?[mhd]?|later"
        r"|(?<!from )(?<!last )(?<!since )(?:mon|tues|wednes|thurs|fri|satur|sun)day(?!'s)|tonight"
        r"|tomorrow(?!'s)|shortly|soon|next (?:week|month)|this (?:afternoon|evening)|first thing"
        rf"|(?:at|by|around) (?:\d\d?|noon|midnight|five|six|nine|ten)|{_CLOCK}|\d+ ?[ap]m|end of"
        r"|(?:every|each) (?:[\w-]+ ){0,2}(?:minute|hour|day|weekday|morning|week)s?|hourly|daily"
        r"|once(?! more| again|\W*$)|when(?! to)|until|the (?:moment|minute|second) (?:it|the)"
        r"|after (?:the|it|lunch)|periodically|if (?:anything|something|it (?:changes|fails|goes))"
        r"|on (?:the \d+\w\w|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d+)"
    ),
    offer=(
        r"if (?:you(?:'d| would)? (?:like|want|wish|prefer)(?! \w+ \w+)|that (?:helps|works)"
        r"|needed)|^if you(?:'d| would)? (?:like|want)|say the word|want me to"
        r"|when (?:you're )?ready|(?:if|once|when|whenever|after|as soon as|next time) you(?:'ve"
        r"| have|'re| are| can)? (?:send|sent|give|tell|share|paste|ask|say|reply|provide|message"
        r"|ping|write|mention|come|ready|back|let me|upload|pick|confirm|need|do)\w*|(?:tell me"
        r"|let me know|reply|just ask|(?:send|give|ping|message|mention|ask"
        r"|nudge) me(?! [\w ]{1,12}(?:minutes?|hours?) and)|paste|say|share)\b[^.]{0,100}\b(?:and"
        r"|then|so) i(?:'ll| will)"
    ),
    denial=(
        r"(?:(?:cannot|not|\w+n't|never|unable to) (?:\w+ )?(?:promise|say|guarantee|mean|think"
        r"|claim|pretend|assume|sure|tell you)(?: that)?|(?:said|says|wrote|writes|replied|saying"
        r"|like|told you)(?: that)?[,:]?|no|not an?|whether|(?:if|when|once)(?: an?| the)?"
        r"|you (?:have|had)(?: an?)?|earlier,?|yesterday,?|(?:reply|say|draft|example|template):) "
    ),
)

_DE_GAP = r"(?:(?!nicht|kein|nie\b)[\w:.-]+ ){0,10}?"


def _ich(verb: str, rest: str = "") -> str:
    """German puts "ich" on either side of the verb, or drops it, and the rest at the end."""
    head = rf"(?:ich (?:{verb})e?|(?:{verb})e? ich)"
    return rf"{head} {_DE_GAP}(?:{rest})" if rest else head


_DE_UNDENIED = r"(?!, dass|[^,]{0,40}\b(?:nicht|nie|kein\w*)\b)"
_GERMAN = _Language(
    promise="(?:{}){}".format(
        "|".join(
            (
                _ich("meld", "mich") + rf"|{_START}melde mich",
                _ich("sag|geb", "bescheid") + "|" + _ich("lass", "wissen"),
                _ich("erinner|benachrichtig|informier|ping", "dich|sie|euch") + "(?! daran, dass)",
                _ich("behalt|halt|hab", "im auge|im blick|auf dem laufenden"),
                _ich("bleib", "dran") + "|" + _ich("komm", "zurück"),
                _ich("beobacht|überwach") + "|" + _ich("hak|fass", "nach"),
                _ich("werd", "melden|erinnern|bescheid|benachrichtigen|informieren|beobachten"),
                _ich("werd", "überwachen|im auge|auf dem laufenden|nachhaken|zurückkommen"),
                rf"erinnerung {_DE_GAP}(?:gesetzt|eingerichtet|gestellt|geplant|erstellt|steht)",
                rf"(?:du hörst|hörst du|sie hören|hören sie) {_DE_GAP}von mir",
                rf"(?:bekommst|erhältst|erhalten sie|sie erhalten) {_DE_GAP}(?:erinnerung|von mir)",
            )
        ),
        _DE_UNDENIED,
    ),
    act=_ich("schau|seh|guck|(?:über)?prüf|check|frag|versuch|schick|schreib|bericht|werd")
    + _DE_UNDENIED,
    later=(
        r"in (?:\w+ ){1,3}(?:minuten?|stunden?|tag|tagen|wochen?)|später|(?:über)?morgen|sobald"
        rf"|um \d+|{_CLOCK}|heute (?:abend|nachmittag)|(?:mon|diens|donners|frei|sams|sonn)tag"
        r"|mittwoch|nächste woche|jede[n]? \w+|alle \w+ (?:minuten|stunden)|stündlich|täglich"
        r"|nachher"
    ),
    offer=(
        r"(?:wenn|falls|sobald) (?:du|sie|ihr) (?:mir \w+|(?:\w+ )?(?:willst|möchte\w+|magst|wollen"
        r"|wünsch\w+))|auf wunsch|bei bedarf|(?:sag|schick|gib|nenn)\w* (?:sie )?mir"
    ),
    denial=r"(?:keine|wie versprochen|sagte:?|schrieb:?) ",
)

_JE = r"(?:je |j')(?:(?:te|vous|le|la|les|y|en|me) |[tlm]'){0,2}"
_JE_VAIS = rf"{_JE}(?:vais (?:(?:te|vous|le|la|les|y|en) |[tl]'){{0,2}})?"
_FRENCH = _Language(
    promise=(
        rf"{_JE_VAIS}(?:(?:tiens|tiendrai|tenir) (?:au courant|informée?s?)|recontacte(?:r|rai)?"
        r"|(?:préviens|préviendrai|prévenir|avertis|avertirai|informerai|notifierai)(?! que)"
        r"|(?:reviens|revenir) vers|reviendrai|rappellerai|relancerai|surveille(?:r|rai)?"
        r"|(?:fais|ferai|faire) (?:signe|savoir|un retour)|garde(?:r|rai)? (?:un |l')(?:œil|oeil)"
        r"|revérifierai|redis|redirai|continue(?:r|rai)? [àd]e? (?:surveiller|vérifier))"
        rf"|{_JE}enverrai un rappel"
        r"|j'ai (?:bien )?(?:programmé|planifié|créé|mis(?: en place)?) un (?:rappel|suivi)"
        r"|rappel (?:est |a été )?(?:bien )?(?:programmé|planifié|créé|enregistré)"
        r"|(?:recevrez|recevras|aurez|auras) (?:un rappel|de mes nouvelles)"
    ),
    act=(
        rf"{_JE_VAIS}(?:(?:re|ré)?(?:vérifie|regarde|essaie|essaye|lance|jette|passe)(?:r|rai)?"
        r"|rappele?r|rappelle(?! que)|reviens|revenir|dis|dirai|envoie|enverrai|écris|écrirai"
        r"|ferai)"
    ),
    later=(
        r"(?:dans|d'ici) (?:[\w'-]+ ){1,3}(?:minutes?|min|heures?|demi-heure|jours?|semaines?)"
        rf"|demain|plus tard|ce soir|dès qu\w*|quand|lorsqu\w*|à \d+ ?h?\d*|{_CLOCK}"
        r"|tou(?:te)?s les|chaque|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|semaine prochaine"
        r"|tout à l'heure"
    ),
    offer=(
        r"si (?:tu|vous) (?:le )?(?:veux|voulez|souhaite[sz]|préf[èé]re[sz]|me|m'\w+)|si besoin"
        r"|(?:dis|dites|envoie|envoyez|donne|donnez)-moi"
    ),
    denial=r"(?:aucun|pas de|comme promis,?|a dit ?:?|a écrit ?:?|promettre que) ",
)

_LE = r"(?:(?:te|le|les|os|se|lo|la) ){1,2}"
_SPANISH = _Language(
    promise=(
        rf"{_LE}(?:aviso|informo|notifico)(?! (?:de )?que)|avisaré|notificaré|informaré"
        rf"|{_LE}recordaré"
        r"|(?:mantendré|mantengo) (?:al tanto|informad[oa]s?)|(?:estaré|quedo|estoy) (?:al )?"
        r"(?:pendiente|atent[oa])(?! (?:a|de) (?:tu|su|cualquier))|vigil(?:o|aré)"
        r"|haré (?:un )?seguimiento|(?:estaré|seguiré|estoy|sigo) (?:vigilando|revisando|monitor\w+"
        r"|comprobando)|volveré a|haré saber|voy a (?:avisar|recordar[tl]|recordár|vigilar"
        r"|monitor)\w*|(?:he (?:programado|creado|puesto|configurado)|programé"
        r"|puse) un (?:recordatorio|aviso|seguimiento)|recordatorio (?:está |queda "
        r"|quedó )?(?:programado|creado|configurado|listo)"
        r"|(?:recibirás?|enviaré) un (?:recordatorio|aviso)"
        r"|tendrás? noticias mías|me pondré en contacto"
    ),
    act=(
        r"(?:revisa|comproba|verifica|mira|intenta|consulta|escribi|envia|manda|conta|di|volve)ré"
        rf"|{_LE}(?:recuerdo(?! que)|reviso|compruebo|miro|escribo|digo|cuento|envío|mando)"
        r"|vuelvo|reviso|compruebo|voy a (?:revisar|comprobar|verificar|mirar|volver)\w*"
    ),
    later=(
        r"(?:en|dentro de) (?:\w+ ){1,3}(?:minutos?|horas?|días?|semanas?|rato)|mañana|más tarde"
        rf"|luego|esta (?:tarde|noche)|cuando|en cuanto|tan pronto|a las? \w+|{_CLOCK}|cada|lunes"
        r"|martes|miércoles|jueves|viernes|sábado|domingo|próxima semana"
    ),
    offer=(
        r"si (?:lo )?(?:quieres?|deseas?|prefieres?|me \w+|te parece)|dime|dígame|envíame|pásame"
        r"|cuando me \w+"
    ),
    denial=r"(?:no|nunca|ningún|dijo:?|escribió:?|prometí,?|prometer que) (?:[tls][eoa] ){0,2}",
)


def promises_to_return(text: str) -> bool:
    """Offers, questions, denials, reports of the past, advice, quotes and code do not count."""
    own = _NOT_THE_AGENTS_WORDS.sub("it", text.replace("’", "'").replace("‘", "'"))
    statements = {_statement(sentence) for sentence in _SENTENCE_END.split(own.lower())}
    languages = (_ENGLISH, _GERMAN, _FRENCH, _SPANISH)
    return any(language.promises(each) for each in statements for language in languages)


def _statement(sentence: str) -> str:
    """Without markup, and without the part that asks: "I'll check at five, okay?"."""
    words = " ".join(re.sub(r"[*_~]|^[^\w¿]+", "", sentence).split())
    if not words.endswith("?"):
        return words
    return words[: max(words.rfind(mark) for mark in ",—–¿") + 1]
