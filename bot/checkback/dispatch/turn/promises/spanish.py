"""How a promise to come back is made in Spanish."""

from checkback.dispatch.turn.promises.language import CLOCK, Language

_LE = r"(?:(?:te|le|les|os|se|lo|la) ){1,2}"
SPANISH = Language(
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
        rf"|luego|esta (?:tarde|noche)|cuando|en cuanto|tan pronto|a las? \w+|{CLOCK}|cada|lunes"
        r"|martes|miércoles|jueves|viernes|sábado|domingo|próxima semana"
    ),
    offer=(
        r"si (?:lo )?(?:quieres?|deseas?|prefieres?|me \w+|te parece)|dime|dígame|envíame|pásame"
        r"|cuando me \w+"
    ),
    denial=r"(?:no|nunca|ningún|dijo:?|escribió:?|prometí,?|prometer que) (?:[tls][eoa] ){0,2}",
)
