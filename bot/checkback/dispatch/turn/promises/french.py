"""How a promise to come back is made in French."""

from checkback.dispatch.turn.promises.language import CLOCK, Language, Signs

_JE = r"(?:je |j')(?:(?:te|vous|le|la|les|y|en|me) |[tlm]'){0,2}"
_JE_VAIS = rf"{_JE}(?:vais (?:(?:te|vous|le|la|les|y|en) |[tl]'){{0,2}})?"
FRENCH = Language(
    promise=Signs(
        rf"{_JE_VAIS}(?:(?:tiens|tiendrai|tenir) (?:au courant|informée?s?)|recontacte(?:r|rai)?"
        r"|(?:préviens|préviendrai|prévenir|avertis|avertirai|informerai|notifierai)(?! que|,| :)"
        r"|(?:reviens|revenir) vers|reviendrai|rappellerai|relancerai|surveille(?:r|rai)?"
        r"|(?:fais|ferai|faire) (?:signe|savoir|un retour)|garde(?:r|rai)? (?:un |l')(?:œil|oeil)"
        r"|revérifierai|redis|redirai|continue(?:r|rai)? [àd]e? (?:surveiller|vérifier))"
        rf"|{_JE}enverrai un rappel|(?:recevrez|recevras|aurez|auras) de mes nouvelles",
        rf"{_JE_VAIS}(?:(?:re|ré)?(?:vérifie|regarde|essaie|essaye|lance|jette|passe)(?:r|rai)?"
        r"|rappele?r|rappelle(?! que)|reviens|revenir|dis|dirai|envoie|enverrai|écris|écrirai"
        r"|ferai)",
    ),
    claim=Signs(
        r"j'ai (?:bien )?(?:programmé|planifié|créé|ajouté|mis(?: en place)?) une? (?:rappel|suivi"
        r"|alerte|vérification)|(?:rappel|suivi|minuteur|alerte) (?:(?!n'|ne |pas )[\w:]+ ){0,6}"
        r"(?:(?:programmé|planifié|créé|enregistré|activé|réglé|prévu|ajouté)e?|en place)"
        r"|(?:recevrez|recevras|aurez|auras) un rappel"
    ),
    hint=Signs(
        rf"{_JE}(?:\w+rai|vais(?! (?:\w+ )?(?:expliquer|résumer|être))|occupe|charge|renseigne"
        r"|reste (?:dessus|sur|attenti\w+|à l'affût)|suis (?:ça|cela|dessus|le dossier))"
        r"|c'est (?:bien )?(?:programmé|planifié|calé)|(?:serez|seras) (?:prévenu|averti|notifié"
        r"|informé)e?s?|je (?:le |la )?garde [^.]{0,30}(?:surveillance"
        r"|œil)|compte[sz]? sur moi|à tout à l'heure|un instant|laisse[sz]?-moi \w+er"
        r"|(?:recevrez|recevras|aurez|auras) [^.]{0,40}(?:ici|de ma part)",
        rf"{_JE}(?!ne |n'|ai |peux|pourr|vois|pense|crois"
        r"|suis|(?!(?:re)?fais)\w+ais|(?:te|vous|le|la|me) |[tlm]'"
        r"|rappelle que|conseille|recommande|comprends|sais|confirme)\w+"
        r"|on (?:se |en )?(?:reparle|refait|fait le point)"
        r"|c'est noté|(?:prochaine?|nouvel(?:le)?) (?:vérification|point|contrôle|essai|tentative)",
    ),
    later=(
        r"(?:dans|d'ici) (?:[\w'-]+ ){1,3}(?:minutes?|min|heures?|demi-heure|jours?|semaines?)"
        rf"|demain|plus tard|ce soir|dès qu\w*|quand|lorsqu\w*|(?:à|vers) \d+ ?h?\d*|{CLOCK}"
        r"|tou(?:te)?s les|chaque|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|semaine prochaine"
        r"|tout à l'heure"
    ),
    offer=(
        r"si (?:tu|vous) (?:le )?(?:veux|voulez|souhaite[sz]|préf[èé]re[sz]|me|m'\w+)|si besoin"
        r"|(?:dis|dites|envoie|envoyez|donne|donnez)-moi"
    ),
    denial=r"(?:aucun|pas de|comme promis,?|a dit ?:?|a écrit ?:?|promettre que) ",
    hearsay=r"dit|écrit|répond\w*|selon|signifie|veut dire|exemple|dire|traduit|means",
    agreement=r"entendu|d'accord|ça marche|c'est (?:noté|fait)|(?:bien )?noté|bien sûr|parfait",
    negation=r"pas|aucune?|jamais|annulée?|supprimée?|était|(?<!c')est|sont",
)
