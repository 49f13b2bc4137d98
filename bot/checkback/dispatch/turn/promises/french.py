"""How a promise to come back is made in French."""

from checkback.dispatch.turn.promises.language import CLOCK, Language

_JE = r"(?:je |j')(?:(?:te|vous|le|la|les|y|en|me) |[tlm]'){0,2}"
_JE_VAIS = rf"{_JE}(?:vais (?:(?:te|vous|le|la|les|y|en) |[tl]'){{0,2}})?"
FRENCH = Language(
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
        rf"|demain|plus tard|ce soir|dès qu\w*|quand|lorsqu\w*|à \d+ ?h?\d*|{CLOCK}"
        r"|tou(?:te)?s les|chaque|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|semaine prochaine"
        r"|tout à l'heure"
    ),
    offer=(
        r"si (?:tu|vous) (?:le )?(?:veux|voulez|souhaite[sz]|préf[èé]re[sz]|me|m'\w+)|si besoin"
        r"|(?:dis|dites|envoie|envoyez|donne|donnez)-moi"
    ),
    denial=r"(?:aucun|pas de|comme promis,?|a dit ?:?|a écrit ?:?|promettre que) ",
)
