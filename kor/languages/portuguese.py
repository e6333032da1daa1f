"""Portuguese, of Brazil and of Portugal."""

from kor.languages.assembling import Words, assembled, spelling_by_rules
from kor.text.tables import Grammar

_WORDS = Words(
    function_words="""algum alguma atualmente conforme cujas cujos daquelas daqueles dela delas dele
        deles dentre dessas desses destas destes devido diferentes diversas diversos durante eram
        entretanto estavam fossem fosse haver havia há junto lhes mediante mesma mesmas mesmos muita
        muitas nao nela nele nenhum nessas nesses nestas nestes outro perante permite permitem
        podendo poderia possa possam possuem possui poucas poucos própria próprias próprios quase
        seja sejam sendo serem será serão sido sobretudo tambem tendo terem tinha todavia trás
        versus via vs várias""",
    content_words="""apoio baixo boa bom breve caminho conselho corrente direita estado falta final
        forma geral grande grandes grupo local lugar maior mal meio menor máximo nova novas novo
        novos nível número números poder ponto pontos posição povo primeira primeiro questão relação
        saber segunda sistema tempo tipo valor área""",
    links="""a ao aos as com contra d da das de do dos e em entre na nas no nos não o os para pela
        pelo por sem sobre à às""",
    elisions="d",
    headings="""resumo introdu[cç][aã]o objec?tivos? m[eé]todos? metodologia materia(?:l|is)
        resultados? discuss[aã]o conclus(?:[aã]o|[oõ]es) contexto justificativa fundamentos?
        considera[cç][oõ]es finais palavras chaves? principais geral espec[ií]ficos?""",
    function_forms=r"\w{4,}mente | \w{2,}(?:aram|eram|iram|avam) | \w{3,}ou",
    stock_phrases=r"""(?:[nd]?es[ts][ea]|presente|noss[oa])\ (?:presente\ )?(?:trabalho|estudo
            |artigo|pesquisa|investiga[cç][aã]o|tese|disserta[cç][aã]o|texto|ensaio)
        | \w{2,20}+-(?:se|l[oa]s?|lhes?|nos|[oa]s)(?!-)  # a verb with its pronoun
        | ponto\ de\ vista | por\ meio | (?:em|com)\ rela[cç][aã]o | de\ acordo | ao\ longo
        | todos\ os\ direitos\ reservados""",
)
_PLURALS = {
    r"(?<=\w)(?:oes|aes|aos)$": "ao",
    r"(?<=\w\w[aeou])is$": "l",
    r"(?<=\w{3})il$": "i",
    r"(?<=\w)ns$": "m",
    r"(?<=[aeiou][rz])es?$": "",
    r"(?<=\w\w)s(?:es?)?$": "",
}

PORTUGUESE = assembled(
    "pt",
    _WORDS,
    spelling_by_rules(_PLURALS),
    grammar=Grammar(
        genitive="de",
        byline="por",
        conjunction="e",
        adjectives_follow=True,
        name_openers=frozenset({"são"}),
    ),
)
