"""Spanish."""

from kor.languages.assembling import Words, assembled, spelling_by_rules
from kor.text.tables import Grammar

_WORDS = Words(
    function_words="""acerca actualmente asimismo cabe cualquiera cuya cuyas cuyo cuyos dicha dichas
        dichos distintas distintos diversas diversos frente haberse habiendo hallan numerosas
        numerosos obstante permite permiten pese pretende siguientes tales u versus vs éstos""",
    content_words="""acuerdo anterior bajo breve buen buena buenas bueno buenos claro cuenta dia
        dias día días estado estados final gran grande grandes habla hecho largo mal mayor medio
        modo nueva nuevas nuevo nuevos pasado poder primer primera primeros propia propio saber
        saberes segunda segundo temprano tercera total trata uso verdad""",
    links="a al con contra de del e el en entre la las los no para por sin sobre y",
    headings="""resumen introducci[oó]n antecedentes? objetivos? prop[oó]sito m[eé]todos?
        metodolog[ií]a materiale?s? resultados? discusi[oó]n conclusi[oó]n(?:es)? diseño pacientes
        participantes contexto fundamentos? justificaci[oó]n hallazgos limitaciones palabras
        claves? principale?s? general espec[ií]ficos?""",
    function_forms=r"""\w{4,}mente | \w{2,}(?:aron|ieron|iendo|[ae]r[aá]n|[aei]rse) | \w{3,}ó
        | trece | catorce | quince | dieci\w+ | veint(?:e|i\w+) | treinta | (?:cuar|cincu|ses)enta
        | (?:set|och|nov)enta | cien | \w{3,6}cient[oa]s | mil""",
    stock_phrases=r"""(?:est[ea]|presente|nuestr[oa])\ (?:presente\ )?(?:trabajo|estudio|art[ií]culo
            |investigaci[oó]n|tesis|proyecto|documento|ensayo|texto|comunicaci[oó]n|memoria)
        | trabajo\ (?:de\ )?fin(?:al)?\ de\ (?:grado|m[aá]ster|carrera)
        | (?:llev\w{1,6})\ a\ cabo | punto\ de\ vista | (?:por|a)\ (?:medio|lo\ largo)\ del?
        | por\ ejemplo | en\ cuenta | de\ acuerdo | todos\ los\ derechos\ reservados""",
)
_PLURALS = {
    r"(?<=\w)ces?$": "z",
    r"(?<=[aeiou][lnrdjy])(?<=\w{3})es?$": "",
    r"(?<=\w\w)s(?:es?)?$": "",
}

SPANISH = assembled(
    "es",
    _WORDS,
    spelling_by_rules(_PLURALS),
    grammar=Grammar(genitive="de", byline="por", conjunction="y", adjectives_follow=True),
)
