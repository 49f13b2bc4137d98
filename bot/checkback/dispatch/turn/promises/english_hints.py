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
    r"|correct that|try to keep|keep (?:that|this|it|the \w+) (?:in mind"
    r"|short|brief|simple|as|at)|put it|summari[sz]e|simplify|draft"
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
_NOT_NOW = r"(?![^,;]{0,60}(?:\b(?:now|below|once more)\b|:$|first:))"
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
_PAST_OR_ADVICE = (
    r"was|were|had|did|have(?! (?:this|it|that) on)|am not|can|could|cannot|would|might|may|\w+n't"
    r"|\w+(?<!ne)ed|\w+ly|just|also|still|only|never"
    r"|no|not|do|think|see|saw|said|found|got|made|ran"
    r"|took|sent|wrote|told|set|put|read|left|hope"
    r"|wish|guess|mean|know|need|recommend|suggest|assume"
    r"|believe|understand|agree|suspect|expect|count|apologi[sz]e|doubt|like|will|am|should|lack"
    r"|get|use|work|run(?! it)"
)
_UNDONE = r"(?:not|no|\w+n't|never|cannot|be|you|can|by|if|when|and|so|but|because)\b"
# A whole sentence that is about the past, a possibility, advice or another messenger.
_NOT_OVER_OR_ELSEWHERE = (
    r"^(?!(?:please|set|add|create|use|try|make|check|remember|open|go|to|here)\b(?! for| at))"
    r"(?!.*(?:reminder(?::| that)|heads[- ]up,|\b(?:was|were|had|went|already"
    r"|would|might|may|could|can|should|worth|not|no"
    r"|none|nothing|never|unable|\w+n't|\w+'d|cancell?(?:ed"
    r"|ing)|removed|deleted|cleared|fired|expired"
    r"|ended|stopped|tried|asked for the|according|has set|code|default|yesterday|earlier|ago"
    r"|this is|here's|happy to|as promised"
    r"|e-?mail|sms|text|app|(?:from|by) (?!me|\d|\w+day"
    r"|then|tomorrow|now|noon|end|the (?:end|time))"
    r"\w+|(?<!i )will (?:send|e-?mail|notify|remind|alert|ping|post|show)|sends|said|says)\b))"
)
_SCHEDULED_THING = (
    rf"(?:{FOLLOW_UP}|alert|notification|countdown|monitor|digest|heads[- ]up|prompt)"
)

_THE_AGENT_WILL = (
    rf"(?!we){_FUTURE}(?!(?:{_NEVER_LATER}|{_SELDOM_LATER})\b){_NOT_NOW}\w+(?![\w:])",
    r"(?:i|i've|i'm) [^.]{1,100}?(?:\b(?:and|but|so|then)|,) (?:will|shall) (?!not|need|be\b)\w+",
    r"i(?:'ll| will) (?:say (?:something|so)|need (?:\w+ ){0,3}(?:minutes?|hours?|days?|time))",
    r"(?:won't|will not) (?:fall through|slip|be forgotten|get lost)|tell you what i (?:see|find)",
    r"we(?:'ll| will) (?:let you know|keep you|get back|follow up|be in touch|check back|circle)",
    r"(?:and|then) i (?:ping|shout|tell you|let you know|report|post|flag|message|check|come back)",
    r"(?:i|we)(?:'ll| will) [^.]{0,80}?\b(?:and|then|but) (?:ping|tell you|let you know|report)",
    r"(?<!\bis )(?:and|but|so|then) will (?:let you"
    r"|ping|post here|report|update (?:you|th)|tell|shout|get"
    r" back|follow|circle|remind|check|come back|keep you)",
    r"i won't (?:let (?:\w+ ){1,3}(?:forget|miss|slip|sneak"
    r"|slide|drop|fall|get)|forget|lose track|drop (?:it|this))",
    r"(?:let me|lemme|allow me to) (?:look into|dig|investigate|find out|chase|ask|keep an|sleep"
    r"|(?:check|confirm) with|get back|circle|come back|follow up|(?:set|schedule) (?:up )?an?"
    rf"|see what i can|work on|watch|monitor|think (?:about|it)|reach out){_NOT_NOW}",
)
_THE_AGENT_IS_AT_IT = (
    r"(?:i'm|i am|we're) (?:\w+ )?(?<!not )(?:watching|monitoring|tracking|polling|keeping (?:an"
    r"|tabs|watch|track)|looking into|working on|digging|investigating|chasing|on (?:it|the case"
    r"|watch|the lookout)|waiting (?:for|on) (?!your?\b)\w+|staying on|standing by|subscribed)",
    rf"{START}(?:still |now )?(?:on it|watching|monitoring (?:it|this|the|now)|keeping (?:an eye"
    r"|tabs|watch)|looking into|standing by|investigating|working on it"
    rf"|digging in\w*|tracking (?:it|this)){_NO_VERB_FOLLOWS}",
    r"(?:my|got|got an|have an) eyes? (?:on|peeled)|eyes on it"
    r"|on my (?:radar|list|calendar|schedule|to-?do|watch"
    r"|agenda)|leave (?:it|this|that)(?: one)? (?:with|to) me"
    r"|count on (?:me|an? )|my plan is to|i've got (?:this|it|you)"
    r"(?: covered|\W*$)|consider (?:it|this|that|yourself) \w+"
    r"|on the schedule|(?:on me|mine|my job) to \w+",
    r"i(?:'ve| have) (?:started|begun) (?:to )?(?:watch"
    r"|monitor|track|poll)\w*|i(?:'m| am) (?:scheduled|set up to)",
    r"(?:monitoring|tracking|polling) (?:is|has been) (?:now )?(?:on|active|enabled|set|started)",
)
_SOMETHING_WAS_SET = (
    rf"{_SCHEDULED_THING}(?:'s|:(?= {_SET}))?(?! meeting| call| e-?mail),?"
    rf" (?:(?!{_UNDONE})[\w:'/-]+,? ){{0,10}}?{_SET}(?! (?:earlier|yesterday|to \d+ seconds|in it"
    r"|to fire (?:if|above|below))|[^.]{0,60}\b(?:fired|cancelled|went o\w+|by (?!me|\d)))",
    rf"(?:i(?:'ve| have)? |{START})(?:\w+ )?(?<!n't )(?<!not )(?<!to )(?:{_SET}"
    r"|put|made(?! sure)|got|arranged|taken"
    rf" care)(?<!set)(?<!running) (?:(?!no\b)[\w:'-]+ ){{0,5}}?{_SCHEDULED_THING}(?! earlier"
    r"| yesterday)",
    r"i(?:'ve| have)? (?:just |now |also )?(?:set|enabled|turned on) (?:"
    rf"(?!no\b)[\w:'-]+ ){{0,5}}?(?:{_SCHEDULED_THING}|checks?)(?! earlier"
    r"| yesterday)",
    rf"i(?:'ve| have) (?:got )?(?:an?|your|the) (?:[\w-]+ ){{0,2}}{FOLLOW_UP}(?! question)|wake me",
    rf"{FOLLOW_UP}(?: [\w ]{{1,40}})?(?:'s| is) (?:on|in|going"
    r"|ready|(?<!timer's )(?<!timer is )up)(?=\W*$| for| and|,)",
    r"(?:it|that|this|everything)(?:'s| is| has)(?: been"
    r"| all| now){1,3} (?:scheduled|set up|booked)",
    rf"{START}(?:(?:it's|that's|all|successfully|now) )?(?:(?:re)?scheduled|snoozed|booked|queued"
    r"|locked in|pencill?ed in)(?! (?:jobs?|tasks?|maintenance|runs?|\w+ (?:is|are|\w+s))\b)",
    r"i(?:'ve| have)? (?:just |now )?(?:(?:re)?scheduled|snoozed|queued|pencill?ed|diarised|set"
    r" (?:that|this|it|things|myself|you) up)|(?:on|in|to) (?:the (?:books|diary)|my (?:diary"
    r"|schedule|calendar|queue))",
)
_THE_PERSON_WILL_HEAR = (
    r"you(?:'ll| will| should|'re going to) (?:\w+ly )?(?:hear|know|get|receive|see|have|find|be"
    r" (?:notified|pinged|alerted|told|hearing|getting|updated))[^.]{0,60}?\b(?:from me|here|this"
    rf" (?:thread|channel|chat)|{FOLLOW_UP}|heads[- ]up)(?![^.]{{0,30}} from (?!me))",
    r"you(?:'ll| will) (?:know|hear(?: about it)?|be (?:notified|pinged|alerted|told)) (?:as soon"
    r"|the (?:moment|minute|second)|when|once|if|either way)|you won't (?:miss|forget)",
    r"you(?:'ll| will) (?:know|hear)(?=\W*$)|so will you|you(?:'ll| will) be the first",
    r"(?<!won't )(?:hear(?:ing)?|word|more|something|message"
    r"|note|update) from me|(?:watch|look(?: out)?) for"
    rf" (?:my|an? (?:{FOLLOW_UP}|message|update))|(?:coming"
    r"|headed|heading) your way|watch this space",
    rf"expect (?:an?|my|the|another) (?:\w+ ){{0,2}}?(?:{FOLLOW_UP}"
    r"|update|message|answer|note|report"
    r"|summary|heads[- ]up|reply)(?![^.]{0,30} from (?!me))|expect me|expect to hear",
    rf"(?:{FOLLOW_UP}|updates?|more|details|results?"
    r"|answer|news|findings) (?:is |are )?(?:to (?:come|follow)"
    r"|will follow|incoming|coming|soon|shortly|later|on (?:its|the) way|as (?:i|it|they|soon))",
    rf"{FOLLOW_UP} (?:will|should) (?!not|need|only)\w+",
    r"(?:will|'ll) (?:be \w+|arrive|land|appear|pop"
    r"|show up|come|go|drop|follow) (?:\w+ ){0,2}(?:here"
    r"|in(?:to)? this (?:thread|channel|chat))(?! if)",
    r"(?:stay tuned|sit tight|(?:hang|hold) tight|(?:hang|hold) on(?= while| a )"
    r"|stand by|bear with me|brb|be right back|ttyl"
    r"|(?:one|just a) (?:moment|sec(?:ond)?|minute)(?=\W*$|,| while| please)|please (?:wait|hold)"
    r"(?=\W*$| while)|give me (?:[\w~-]+ ){1,3}(?:min\w*"
    r"|hours?|sec\w*|moment|bit|day|few|while|time)|until then\W*$)"
    r"(?![^.]{0,60}:$)",
)
_WITH_A_TIME = (
    rf"{_FUTURE}(?!(?:{_NEVER_LATER})\b)\w+(?!:)",
    r"(?:let me|lemme|let's) (?!know|remind you that|explain|be\b|say"
    rf"|put|start|clarify|correct|rephrase|recap|sum|break|walk|assume|see)\w+{_NOT_NOW}",
    # The present tense does for the future: "I'm escalating at three", "Trying again in ten".
    rf"(?:i'm |i am |{START}(?=\w+ (?:it|this|that|you|again|back|on th)\b))(?!(?:\w*thing"
    r"|morning|evening|during|assuming|seeing|guessing|going"
    r"|reading|following up|looking at|starting|according"
    rf"|depending|using)\b)\w{{2,}}ing{_NO_VERB_FOLLOWS}",
    rf"(?:i'm |i am |{START}){_WATCHING}{_NO_VERB_FOLLOWS}",
    rf"i (?!(?:{_PAST_OR_ADVICE})\b)[a-z-]+",
    r"(?<!hear )(?<!nothing )(?<!more )from me",
    rf"{START}(?:pushed|moved|bumped|shifted|postponed|changed|answer"
    r"|update)(?= (?:it |that |this )?(?:back |out )?(?:to|by|until) )",
    r"(?:check|look|run|attempt|retry)(?:'s| is) (?:now )?(?:lined up|queued|booked|planned|due)",
    r"(?:goes|go|get|gets|arrives?|lands?) (?:\w+ ){0,2}(?:here|(?:in|to) this (?:thread|channel))",
    r"i(?:'ve| have) (?:gone ahead|lined|enabled|arranged|planned|booked|noted)",
    rf"{START}(?:(?:be )?back(?= in| at| with| when| once| after"
    r"| to you| on| by| soon| shortly| tomorrow)(?! in \d{4})"
    r"|(?:talk|speak|chat)(?: to you| again|(?= soon| then| tomorrow"
    r"| at| in))|(?:see|catch) you(?= in| at| then| here| back| tomorrow)"
    r"|(?:next|another|first) (?:check|look|update|poll|attempt|try|report|one|ping|reminder|nudge)"
    r"|(?:should|hope to|expect to) (?:have|know)|more (?:in|at|when|once|after|tomorrow))",
    r"my next \w+|i(?:'ve| have)? (?:got (?:it|that|this"
    r"|you) (?:down|noted|on)|(?:set|put|added|noted|marked"
    r"|moved|pushed|arranged|saved|logged) (?:it|that|this|things|for|to))|made a note",
    r"(?:it|that|this|you|everything)(?:'s|'re| is| are) (?:all "
    r"|now )?(?:set|in place|sorted|scheduled|booked"
    r"|queued|down for|in for|on for|covered|in the calendar|on the calendar)",
    r"you(?:'ll| will) (?:have|get|receive) (?:it|them|(?:an?"
    r"|the|my|your) (?:\w+ )?(?:answer|update|alert|notification|summary"
    r"|results?|report|numbers|digest|status|verdict))(?![^.]{0,30} from (?!me))",
)
# The broadest signs: these words anywhere in a sentence that nothing rules out.
_MENTIONS = (
    rf"{_NOT_OVER_OR_ELSEWHERE}.*?\b(?:(?:your|an?|the|one|another) (?:[\w-]+ )?(?:reminders?|nudge"
    r"|check-in|re-?check|heads[- ]up)(?! to [^.]{0,80}!)|your (?:follow-up|timer|watch|alert"
    r"|(?:hourly|daily|weekly|monthly|recurring) \w+ (?:is|has been) (?:now |all )?set))"
)
_MENTIONS_WITH_A_TIME = (
    rf"{_NOT_OVER_OR_ELSEWHERE}.*?\b(?:reminder|nudge|timer|(?:an?|the) (?:ping|follow-up|alarm)"
    r"|(?:next|first|another) (?:update|check|report|digest)|check now|this (?:thread|channel|chat)"
    r"|(?:will|'ll) (?:.{0,60}here|go out)|you(?:'ll"
    r"| will) (?:get|receive|hear|be (?:notified|told|\w+ged))"
    r"|your [\w -]{1,30} (?:is|has been) (?:booked|scheduled|set)|it is\W*$"
    r"|i(?:'ve| have) (?!been|checked|looked|seen|read|found|tried|listed|included)\w+(?:ed|t))"
)
HINTS = Signs(
    "|".join(
        (
            *_THE_AGENT_WILL,
            *_THE_AGENT_IS_AT_IT,
            *_SOMETHING_WAS_SET,
            *_THE_PERSON_WILL_HEAR,
            _MENTIONS,
        )
    ),
    "|".join((*_WITH_A_TIME, _MENTIONS_WITH_A_TIME)),
)
