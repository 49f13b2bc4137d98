"""How a promise to come back is made in Spanish."""

from checkback.dispatch.turn.promises.language import CLOCK, Language, Signs

_LE = r"(?:(?:te|le|les|os|se|lo|la) ){1,2}"
SPANISH = Language(
    promise=Signs(
        rf"{_LE}(?:aviso|informo|notifico)(?! (?:de )?que"
        r"| de antemano|[,:])|avisaré|notificaré|informaré"
        rf"|{_LE}recordaré"
        r"|(?:mantendré|mantengo) (?:al tanto|al corriente"
        r"|informad[oa]s?)|(?:estaré|quedo|estoy) (?:al )?"
        r"(?:pendiente|atent[oa])(?! (?:a|de) (?:tu|su|cualquier))|vigil(?:o|aré)"
        r"|haré (?:un )?seguimiento|(?:estaré|seguiré|estoy|sigo) (?:vigilando|revisando|monitor\w+"
        r"|comprobando)|volveré a|haré saber|voy a (?:avisar|recordar[tl]|recordár|vigilar"
        r"|monitor)\w*|enviaré un (?:recordatorio|aviso)"
        r"|tendrás? noticias mías|me pondré en contacto",
        r"(?:revisa|comproba|verifica|mira|intenta|consulta|escribi|envia|manda|conta|di|volve)ré"
        rf"|{_LE}(?:recuerdo(?! que)|reviso|compruebo|miro|escribo|digo|cuento|envío|mando)"
        r"|vuelvo|reviso|compruebo|voy a (?:revisar|comprobar|verificar|mirar|volver)\w*",
    ),
    claim=Signs(
        r"(?:he (?:programado|creado|puesto|configurado"
        r"|agendado)|programé|puse|creé|agendé) (?:una?|el|la|tu)"
        r" (?:recordatorio|aviso|seguimiento|alerta|alarma|revisión)|(?:recordatorio|alarma"
        r"|seguimiento|temporizador) (?:(?!no )[\w:]+ ){0,6}(?:(?:programad|cread|configurad|list"
        r"|guardad|activad|activ|agendad|puest)[oa]|creó|programó)"
        r"|recibirás? un (?:recordatorio|aviso)"
    ),
    hint=Signs(
        r"(?!(?:explicar|usar|ser|necesitar|asumir|resumir"
        r"|mostrar|mir|esper|prepar|gener|repar|compar"
        r"|declar|expir|consid[eé]r|ignor|asegur)é)\w{2,}(?:[aei]r|ndr)é|haré|diré|daré"
        r"|voy a (?!explicar|resumir|ser)\w+|me (?:encargo|ocupo|quedo pendiente)|déjame \w+r\w*"
        r"|te lo recuerdo|y te (?:digo|cuento|comento|confirmo"
        r"|escribo)|estoy en ello|cuenta conmigo|(?:dejo"
        r"|dejé) (?:programad|agendad)[oa]|(?:queda|quedó"
        r"|está|ya está) (?:programad|agendad)[oa](?=\W*$)"
        r"|(?:recibirás?|llegará|tendrás?) [^.]{0,40}(?:aquí|de mi parte)|un momento\W*$"
        r"|(?:te|le) llegará un (?:aviso|recordatorio)|sigo (?:pendiente|atent[oa])",
        rf"{_LE}(?!recuerdo que|explico|siento|recomiendo|sugiero"
        r"|dijo|mismo|[uú]ltimo)\w+o(?<!ado)(?<!ido)|anotado"
        r"|sabrás?|te doy|apuntado|agendado|hablamos|nos vemos|próxima (?:revisión|comprobación)",
    ),
    later=(
        r"(?:en|dentro de) (?:\w+ ){1,3}(?:minutos?|horas?|días?|semanas?|rato)|mañana|más tarde"
        r"|luego|esta (?:tarde|noche)|cuando|apenas|en cuanto"
        rf"|tan pronto|a las? \w+|{CLOCK}|cada|lunes"
        r"|martes|miércoles|jueves|viernes|sábado|domingo|próxima semana"
    ),
    offer=(
        r"si (?:lo )?(?:quieres?|deseas?|prefieres?|me \w+|te parece)|dime|dígame|envíame|pásame"
        r"|cuando me \w+"
    ),
    denial=r"(?:no|nunca|ningún|dijo:?|escribió:?|prometí,?|prometer que) (?:[tls][eoa] ){0,2}",
    hearsay=r"dijo|dice|escribió|respondió|según|significa|ejemplo|decir|traduce|means",
    agreement=r"hecho|listo|vale|de acuerdo|perfecto|claro|entendido|anotado|por supuesto",
    negation=r"no|nunca|ningún|cancel\w+|borr\w+|elimin\w+|es|son|fue",
)
