"""How a promise to come back is made in English."""

from checkback.dispatch.turn.promises.english_hints import ADVERBS, FOLLOW_UP, HINTS
from checkback.dispatch.turn.promises.language import CLOCK, START, Language, Signs

# Elsewhere in a clause it is often somebody's words: "his status is set to I'll be back".
_OPENING = (
    rf"(?:{START}|(?<=and )|(?<=but )|(?<=so )|(?<=then )|(?<=ok )|(?<=okay )|(?<=sure )|(?<=yes ))"
)
_WILL = (
    rf"(?:{_OPENING}i(?:'ll| will| shall|(?:'m| am) (?:going to"
    r"|gonna|set to|scheduled to)| promise to)"
    rf"|^(?:(?:ok|okay|sure|sure thing|got it),? )?(?:will|gonna|going to)) {ADVERBS}"
)
_NOT_IN_THIS_REPLY = (
    r"(?! that\b(?! (?:one|in|at|on)\b)|[^.,]{0,50}\b(?:now|below|at the end|in (?:step|section"
    r"|part|a (?:second|moment))|further down)\b|[^.]{0,40}:(?!\d))"
    r"(?!,? (?:though|however|up ?front|in advance|what,|with a question|at each|you off|of the))"
)
_RETURN = (
    r"(?:(?:check|report|circle|loop|come|get|be|write|swing|pop)(?:ing)? (?:right )?back"
    r"(?! to (?!you\b|this thread)| up)|check in(?! the \w+ (?:file|code))"
    r"|(?:be )?follow(?:ing)?[ -]up|touch base|be in touch|return with|track (?:it|this)"
    r"|(?:remind|ping|nudge|alert|dm|poke|buzz|wake|message|reminding) (?:you|u)|notify"
    r"|update (?:you|(?:the|this) thread)|let (?:you|u) know"
    r"|re-?check|(?:check|look)(?: \w+){0,2} again|keep looking"
    r"|(?:be )?keep(?:ing)? (?:(?:an?|my) (?:close )?eye (?!out)|tabs|watch"
    r"|(?:\w+ ){1,2}(?:posted|updated|informed|in the loop))"
    r"|(?:keep|continue|be|start)(?: on| to)? (?:check|watch|monitor|poll|track|retry)(?:ing)?"
    r"|monitor|watch(?! my| out| for)|poll|(?:send|give|drop|shoot|post|set|schedule)(?: you| up)?"
    r" (?:an?|the|another)(?: \w+)? (?:reminder|nudge|ping|shout|heads[- ]up|update|follow-up))"
    rf"{_NOT_IN_THIS_REPLY}"
)
_LOOK_OR_TELL = (
    r"(?:check|look|(?:take|have) (?:a|another) (?:\w+ )?(?:look"
    r"|peek)|try(?! to| not)|retry|re-?run"
    r"|verify|revisit|post|report|tell you|send|remind|ping|flag|chase|return|reach out|come back"
    r"|let \w+ know|pick (?:this|it) (?:back )?up|give it|wait (?!for you))"
    rf"{_NOT_IN_THIS_REPLY}"
)
ENGLISH = Language(
    promise=Signs(
        rf"{_WILL}{_RETURN}"
        rf"|{_OPENING}(?:i'll|i'm on it|i will|let me(?! know)) (?!not|never|no |stop)"
        rf"(?:[^.]{{0,80}}? )?(?:and|then) (?:will )?(?:{_RETURN}|tell you (?:when|if))"
        rf"|let me (?:get back to you|(?:report|circle|check) back){_NOT_IN_THIS_REPLY}"
        r"|i(?:'m| am)(?: now| still| already)? (?:watching(?! for"
        r"| out)|monitoring|polling|keeping (?:an eye"
        r"|tabs|watch))|(?<!last )(?:you'll|you will|expect to) hear (?:back )?from me"
        r"|(?:you'll|you will) (?:get|receive) an? \w+ from me"
        r"|count on me to (?:remind|check|follow)",
        rf"{_WILL}{_LOOK_OR_TELL}|{_WILL}(?:wait|hold"
        rf"|sit)[^.]{{0,60}}? (?:and|then) {_LOOK_OR_TELL}"
        rf"|{_WILL}have (?:an answer|an update|news|the results)"
        r"|let me (?:(?:check|look|try)(?: \w+)? again|take another)"
        r"|^(?:re-?)?checking (?:again|back)(?= in| at| tomorrow)(?![^.]{0,60}(?::|\b(?:is|was|as"
        r"|would|will|might|may|should|can|won't)\b))|expect an? \w+ from me",
    ),
    claim=Signs(
        r"i(?:'ve| have)? (?:just |now |also |gone ahead and )?(?:set|(?:re)?scheduled|created"
        r"|queued|added|booked|put|armed|moved|got|snoozed)(?: up| in| myself| you)? (?!no )\w+ "
        rf"(?:[\w-]+ ){{0,2}}{FOLLOW_UP}(?! (?:to|in) the (?:code|doc)| earlier| yesterday| last)"
        rf"|{FOLLOW_UP}(?:'s| is| are| was| has been| have been)?(?: now"
        r"| all| successfully)? (?:set|(?:re)?scheduled"
        r"|created|booked|armed|in place|moved)(?! earlier"
        r"| yesterday|[^.]{0,60}\b(?:fired|by (?!me)))"
        r"|(?:you'll|you will) (?:be (?:the first to|reminded)|(?:get|receive) a reminder(?! from))"
    ),
    hint=HINTS,
    later=(
        r"(?:in|after|within|wait|give (?:it|me)) (?:[\w~.-]+ ){0,4}(?:(?<!the )sec(?:ond)?s?"
        r"|min(?:ute)?s?"
        r"|hours?|days?|weeks?|months?|bit|while|morning|afternoon|evening)|in \d\d?[mhd]?|later"
        r"|in (?:five|ten|fifteen|twenty|thirty)|weekdays|top of the hour"
        r"|on the clock|for a (?:bit|while|day)|the \d\d?(?:st|nd|rd|th)|by then"
        r"|(?<!from )(?<!last )(?<!since )(?:mon|tues|wednes|thurs|fri|satur|sun)day(?!'s)|tonight"
        r"|tomorrow(?!'s)|shortly|soon|the day before|next (?:week"
        r"|month)|this (?:afternoon|evening)|first thing"
        r"|(?:at|by|around) (?:\d\d?|noon|midnight|two|three|four"
        rf"|five|six|seven|eight|nine|ten)|{CLOCK}|\d+ ?[ap]m|end of"
        r"|(?:every|each) (?:[\w-]+ ){0,2}(?:minute|hour|day|weekday|morning|week)s?|hourly|daily"
        r"|once(?! more| again|\W*$)|when(?! to)|until|the (?:moment"
        r"|minute|second|instant) (?:it|the|there|i|anything|that|they)"
        r"|after (?:the|it|lunch)|periodically|if (?:anything|something|it (?:changes|fails|goes))"
        r"|overnight|eod|tmrw|momentarily|o'clock|(?:minutes?|hours?|days?) (?:before|from now)"
        r"|on (?:the \d+\w\w|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d+)"
    ),
    offer=(
        r"if (?:you(?:'d| would)? (?:like|want|wish|prefer)(?! \w+ \w+)|that (?:helps|works)"
        r"|needed)|^if you(?:'d| would)? (?:like|want)|say the word|want me to"
        r"|when (?:you're )?ready|(?:if|once|when|whenever|after|as soon as|next time) you(?:'ve"
        r"| have|'re| are| can)? (?:send|sent|give|tell|share|paste|ask|say|reply|provide|message"
        r"|ping|write|mention|come|ready|back|let me|upload|pick|confirm|need|do)\w*|(?:tell me"
        r"|let me know|reply|just ask|(?:send|give|ping|message|mention|ask"
        r"|nudge) me(?! [\w ]{1,12}(?:minutes?|hours?|few|bit|moment) and)"
        r"|paste|drop|pick|choose|say|share)\b[^.]{0,100}\b(?:and"
        r"|then|so) i(?:'ll| will)"
    ),
    denial=(
        r"(?:(?:cannot|not|\w+n't|never|unable to) (?:\w+ )?(?:promise|say|guarantee|mean|think"
        r"|claim|pretend|assume|sure|tell you)(?: that)?|(?:said|says|wrote|writes|replied|saying"
        r"|like|told (?:you|me|us)|means|translates (?:to|as)|words were|for (?:instance|example)"
        r"|try)(?: that)?[,:]?|no|not an?|whether|(?:if"
        r"|when|once|make sure|ensure|check that)(?: an?| the)?"
        r"|you (?:have|had)(?: an?)?|earlier,?|yesterday,?|(?:reply|say|draft|example|template):) "
    ),
    hearsay=(
        r"(?:sa(?:y|ys|id|ying)|wr(?:ote|ites?)|repl(?:y"
        r"|ies|ied)|told|tells|ask(?:s|ed)|answered|adds"
        r"|added|comment\w+|mention\w+|promised|according|per|quot\w+|words?|reads?|like|such as"
        r"|instead of|he|she|they|their|his|her|imagine|suppose|whether|think|claim\w*|as an?"
        r"|e\.g)\b(?=.{0,160}\b(?:i|me|you'll|you will)\b)|phrases?|means|idiom|sentence|famous\w*"
        r"|(?:he|she|they) \w+ed|(?:said|says|wrote)(?: \w+)?(?=\W*$)"
        r"|is (?:the|an?) \S+ (?:\S+ )?line|normally|usually|typically|in general|whenever|when an?"
        # "Name a day and I'll remind you" is an offer.
        r"|^(?!(?:i|the|it|that|this|there|still|not|nothing|give me)\b).{1,160} and i'll"
    ),
    agreement=(
        r"ok(?:ay)?|got it|done|noted|sure|will do|all (?:set|sorted|done|right)|alright|you got it"
        r"|roger|set|saved|added|confirmed|deal|sorted"
        r"|great|perfect|understood|no problem|of course"
        r"|absolutely|certainly|sounds good|can do|you bet|gotcha|copy that|happy to|on it|cool"
    ),
    negation=(
        r"not|no(?! problem)|nothing|never|can't|cannot|won't|\w+n't|cancell?ed|removed|deleted"
        r"|stopped|paused|cleared|was|were|is(?! set| on| booked)|are|here's"
        r"|luck|enjoy|have a|\w+(?<!day)(?<!minute)(?<!thank)s (?:at|on|in|every|the)"
    ),
)
