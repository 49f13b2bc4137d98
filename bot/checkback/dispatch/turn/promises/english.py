"""How a promise to come back is made in English."""

from checkback.dispatch.turn.promises.language import CLOCK, START, Language

_WILL = (
    r"(?:(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are) (?:going to|gonna|set to|scheduled to)"
    rf"| (?:plan|intend|promise) to)|{START}(?:(?:ok|okay|sure|and) )?(?:will|going to|gonna)) "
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
ENGLISH = Language(
    promise=(
        rf"{_WILL}(?:{_RETURN})|i(?:'ll|'m on it| will) (?!not)[^.]{{0,80}}?\b(?:and|then) "
        rf"(?:will )?(?:{_RETURN}|tell you (?:when|if))|i'll wait (?:for"
        rf"|until) (?!you)[^.]{{1,60}} (?:and|then)"
        r"|i(?:'ve| have)? (?:just |now |also |gone ahead and )?(?:set|(?:re)?scheduled|created"
        r"|queued|added|booked|put|armed|moved|got|snoozed)(?: up| in| myself| you)? (?:\w+ )"
        rf"(?:[\w-]+ ){{0,2}}{_FOLLOW_UP}(?! (?:to|in) the (?:code|doc)| earlier| yesterday| last)"
        rf"|(?:i(?:'ve| have)? |{START})scheduled an? (?:[\w-]+ ){{0,2}}(?:check|{_FOLLOW_UP})"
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
        rf"|{START}(?:(?:re-?)?checking|reminding you|watching|polling|retrying|back(?= in| at)"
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
        rf"|(?:at|by|around) (?:\d\d?|noon|midnight|five|six|nine|ten)|{CLOCK}|\d+ ?[ap]m|end of"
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
