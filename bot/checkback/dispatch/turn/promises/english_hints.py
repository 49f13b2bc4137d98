"""The broad signs, in English, of a reply that may leave a person waiting.

A reply ends its turn, so nearly anything that it says is still to be done needs a follow-up.
"""

from checkback.dispatch.turn.promises.language import START, Signs

ADVERBS = r"(?:(?:\w+ly|also|then|just|still|now|go ahead and|\w+ sure to|try to|be sure) ){0,3}"
FOLLOW_UP = (
    r"(?:reminder|follow[- ]?up|check-?(?:in|back)|re-?check|watch(?:er)?|timer|nudge|ping|alarm)s?"
)
_FUTURE = (
    r"(?:(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are) (?:going to|gonna|about to|planning to|set"
    r" to|due to)| (?:plan|intend|promise|aim|expect) to| (?:should|hope to)(?= have| know| be"
    rf" back| hear))|imma|i'mma|{START}(?:(?:ok|okay|sure|and|yep|so) )?(?:ill|will(?! (?:is|was"
    rf"|has|and|\w+ed|said|says|from)\b)|going to|gonna|planning to|plan to)) {ADVERBS}"
)
# What is done within the reply, or by doing nothing.
_NEVER_LATER = (
    r"not|never|no|stop|cancel|need|assume|have to|admit|bet|guess|explain|describe|refrain|avoid"
    r"|be (?:here|around|happy|glad|honest|unable|brief|blunt|frank)(?! at)|forget|lose|miss"
    r"|let you(?! know)|leave (?:it|that|the \w+) (?:to|up|as)|wait for your?|give you an example"
    r"|keep (?:that|this|it|the \w+) (?:in mind|short|brief|simple|as|at)|put it|summari[sz]e|draft"
    r"|(?:remind you|let you know) (?:that|right now)|go through|walk|use|treat|say|ignore|skip"
    r"|stay (?:quiet|silent|out)(?! un)|\w+ly(?<!reply)|also|then|just|still|you|the|it|this|that"
)
_SELDOM_LATER = (
    r"leave|note|take (?:that|it as|your)|show|focus|hold off|remove|drop (?:it|the|that)|delete"
    r"|list|keep (?:the|my|this|it|things|answers|using)|start|begin|go with|call|stick|follow your"
    r"|watch my|make (?:it|this|that)|break|cover|outline|answer|spare|pass|defer|switch|include"
    r"|remember(?! to)|be (?:more|careful|able|direct|upfront)|do my best|refer|address|write in"
    r"|come back to th\w+ (?:point|below)|reply in|respond in|grant|give you (?:that|the)|mention"
)
_NOT_NOW = r"(?![^,;]{0,60}(?:\b(?:now|below|once more)\b|:$))"
_NO_VERB_FOLLOWS = (
    r"(?! [^,]{0,60}\b(?:is|was|are|would|might|may|should|can|helps|show\w+|won't|costs|takes"
    r"|means|as (?:promised|requested))\b)(?![^.]{0,40}:)"
)
_WATCHING = (
    r"(?:(?:re-?)?checking|watching|monitoring|tracking|polling|(?:re)?trying|waiting|reminding"
    r"|pinging|looking|following up|circling|coming back|keeping|holding|parking|snoozing|setting"
    r"|scheduling|revisiting|re-?running|queu\w+ing)"
)
_SET = (
    r"(?:set|(?:re)?scheduled|created|added|saved|booked|queued|armed|logged|registered|confirmed"
    r"|active|activated|enabled|live|running|started|locked|in place|lined up|moved|pushed|updated"
    r"|snoozed|configured|pencill?ed|programmed|planned|ticking|good to go|stored|recorded)"
)
_UNDONE = r"(?:not|no|\w+n't|never|cannot|be|you|can|to|by|if)\b"
_SCHEDULED_THING = rf"(?:{FOLLOW_UP}|alert|notification|countdown|monitor|digest|heads[- ]up)"

_THE_AGENT_WILL = (
    rf"{_FUTURE}(?!(?:{_NEVER_LATER}|{_SELDOM_LATER})\b){_NOT_NOW}\w+",
    r"(?:i|we)(?:'ll| will) [^.]{0,80}?\b(?:and|then|but) (?:ping|tell you|let you know|report)",
    r"(?:and|but|so|then) will (?:let you|ping|post|report|update (?:you|th)|tell|shout|flag|get"
    r" back|follow|circle|remind|check|come back|keep you)",
    r"i won't (?:let (?:you|it|this) (?:forget|miss|slip)|forget|lose track|drop (?:it|this))",
    r"(?:let me|lemme|allow me to) (?:look into|dig|investigate|find out|chase|ask|keep an|sleep"
    r"|(?:check|confirm) with|get back|circle|come back|follow up|(?:set|schedule) (?:up )?an?"
    rf"|see what i can|work on|watch|monitor|think (?:about|it)|reach out){_NOT_NOW}",
)
_THE_AGENT_IS_AT_IT = (
    r"(?:i'm|i am|we're) (?:\w+ )?(?<!not )(?:watching|monitoring|tracking|polling|keeping (?:an"
    r"|tabs|watch|track)|looking into|working on|digging|investigating|chasing|on (?:it|the case"
    r"|watch|the lookout)|waiting (?:for|on) (?!your?\b)\w+|staying on|standing by|subscribed)",
    rf"{START}(?:still |now )?(?:on it|watching|monitoring (?:it|this|the|now)|keeping (?:an eye"
    rf"|tabs|watch)|looking into|working on it|digging in\w*|tracking (?:it|this)){_NO_VERB_FOLLOWS}",
    r"(?:my|got) eyes? (?:on|peeled)|eyes on it|on my (?:radar|list|calendar|schedule|to-?do|watch"
    r"|agenda)|leave (?:it|this|that)(?: one)? (?:with|to) me|count on me|i've got (?:this|it|you)"
    r"(?: covered|\W*$)|consider (?:it|this|that|yourself) \w+|that's (?:on me to|my job)",
)
_SOMETHING_WAS_SET = (
    rf"{_SCHEDULED_THING}(?:'s)?[:,]? (?:(?!{_UNDONE})[\w:'/-]+ ){{0,9}}?{_SET}(?! (?:by|earlier"
    r"|yesterday|to \d+ seconds)|[^.]{0,60}\b(?:fired|cancelled|went off))",
    rf"(?:i(?:'ve| have)? |{START})(?:\w+ )?(?<!n't )(?<!not )(?:{_SET}|put|made|got)(?<!set)"
    rf" (?:(?!no\b)[\w:'-]+ ){{0,5}}?{_SCHEDULED_THING}(?! earlier| yesterday)",
    rf"{FOLLOW_UP}(?:'s| is) (?:on|in|up)(?=\W*$| for| and|,)",
    rf"{START}(?:(?:it's|that's|all|successfully|now) )?(?:(?:re)?scheduled|snoozed|booked|queued"
    r"|locked in|pencill?ed in)(?! (?:jobs?|tasks?|maintenance|runs?|\w+ (?:is|are|\w+s))\b)",
    r"i(?:'ve| have)? (?:just |now )?(?:(?:re)?scheduled|snoozed|queued|pencill?ed|diarised|set"
    r" (?:that|this|it|things|myself|you) up)|(?:on|in|to) (?:the|my) (?:books|diary|schedule)",
)
_THE_PERSON_WILL_HEAR = (
    r"you(?:'ll| will| should|'re going to) (?:\w+ly )?(?:hear|know|get|receive|see|have|find|be"
    r" (?:notified|pinged|alerted|told|hearing|getting|updated))[^.]{0,60}?\b(?:from me|here|this"
    rf" (?:thread|channel|chat)|{FOLLOW_UP}|heads[- ]up)(?![^.]{{0,30}} from (?!me))",
    r"you(?:'ll| will) (?:know|hear(?: about it)?|be (?:notified|pinged|alerted|told)) (?:as soon"
    r"|the (?:moment|minute|second)|when|once|if|either way)|you won't (?:miss|forget)",
    r"(?:hear(?:ing)?|word|more|something|message|note|update) from me|(?:watch|look(?: out)?) for"
    rf" (?:my|an? (?:{FOLLOW_UP}|message|update))|(?:coming|headed|heading) your way|watch this space",
    rf"expect (?:an?|my|the|another) (?:\w+ ){{0,2}}?(?:{FOLLOW_UP}|update|message|answer|note|report"
    r"|summary|heads[- ]up|reply)(?![^.]{0,30} from (?!me))|expect me|expect to hear",
    rf"(?:{FOLLOW_UP}|updates?|more|details|results?|answer|news) (?:is |are )?(?:to (?:come|follow)"
    r"|will follow|incoming|coming|soon|shortly|later|on (?:its|the) way|as (?:i|it|they|soon))",
    rf"{FOLLOW_UP} (?:will|should) (?!not|need|only)\w+",
    r"(?:will|'ll) (?:\w+ ){1,4}(?:here|in(?:to)? this (?:thread|channel|chat))(?! if)",
    r"(?:stay tuned|sit tight|hang tight|hang on|stand by|bear with me|brb|be right back|ttyl"
    r"|(?:one|just a) (?:moment|sec(?:ond)?|minute)(?=\W*$|,| while| please)|please (?:wait|hold)"
    r"(?=\W*$| while)|give me (?:[\w~-]+ ){1,3}(?:min\w*|hours?|sec\w*|moment|bit|day)|until then\W*$)"
    r"(?![^.]{0,60}:$)",
)
_WITH_A_TIME = (
    rf"{_FUTURE}(?!(?:{_NEVER_LATER})\b)\w+(?!:)",
    rf"(?:let me|lemme|let's) (?!know|remind you that|explain|be\b)\w+{_NOT_NOW}",
    rf"(?:i'm |i am |{START}){_WATCHING}{_NO_VERB_FOLLOWS}",
    rf"{START}(?:(?:be )?back(?= in| at| with| to you| on| by| soon| shortly| tomorrow)(?! in \d{{4}})"
    r"|(?:talk|speak|chat)(?: to you| again|(?= soon| then| tomorrow| at| in))|(?:see|catch) you"
    r"|(?:next|another|first) (?:check|look|update|poll|attempt|try|report|one|ping|reminder|nudge)"
    r"|more (?:in|at|when|once|after|tomorrow))",
    r"my next \w+|i(?:'ve| have)? (?:got (?:it|that|this|you) down|(?:set|put|added|noted|marked"
    r"|moved|pushed|arranged|saved|logged) (?:it|that|this|things|for|to))|made a note",
    r"(?:it's|that's|it is|you're|you are|this is|everything's) (?:all |now )?(?:set|scheduled|booked"
    r"|queued|down for|in for|on for|covered|in the calendar|on the calendar)",
    # A bare yes with a time confirms a request: "Got it, tomorrow at 9."
    r"^(?:ok(?:ay)?|got it|done|noted|sure(?: thing)?|will do|all set|you got it|roger|set|saved"
    r"|added|confirmed|moved|deal)(?:[,:]| [—–-]|[—–]| for| to)(?=.{0,50}$)(?!.*\b(?:i|is|was|no)\b)",
    r"you(?:'ll| will) (?:have|get) (?:it|them|(?:an?|the|my|your) (?:\w+ )?(?:answer|update|summary"
    r"|results?|report|numbers|digest|status|verdict))(?![^.]{0,30} from (?!me))",
)
HINTS = Signs(
    "|".join((*_THE_AGENT_WILL, *_THE_AGENT_IS_AT_IT, *_SOMETHING_WAS_SET, *_THE_PERSON_WILL_HEAR)),
    "|".join(_WITH_A_TIME),
)
