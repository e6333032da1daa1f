"""German."""

from kor.languages.assembling import Words, assembled, spelling_by_rules
from kor.text.tables import Grammar

_WORDS = Words(
    function_words="""anderer anderes anhand aufgrund außerhalb beispielsweise bislang bzw ca
        eher ebd ebenfalls einzelne einzelnen ff häufig hierbei hierfür hierzu hingegen hinaus
        hinsichtlich innerhalb insbesondere jeweils jeweiligen lassen lässt meist mithilfe mittels
        oftmals seitens sodass somit sowohl stets teilweise unserem unseren unseres usw verschiedene
        verschiedenen verschiedener vgl weder wobei wodurch womit zudem zumeist zuvor""",
    content_words="""dasein eigene ende gute jahr mittel morgen natürlich neue neuen offen recht
        rechte tag tat teil uhr zeit""",
    links="am an auf das dem den der des die für im in mit und vom von zu zum zur",
    headings="""zusammenfassung kurzfassung einleitung einführung hintergrund ziele? zielsetzung
        fragestellung methoden? methodik material ergebnisse? diskussion schlussfolgerung(?:en)?
        fazit ausblick patienten schlagw[oö]rter? schlüsselwörter""",
    stock_phrases=r"""(?:diese[mnrs]?|vorliegende[mnrs]?|unsere?[mnrs]?)\ (?:beitrage?s?|arbeit
            |studie|artikels?|aufsatz(?:es)?|untersuchung|dissertation|vortrage?s?|posters?)
        | \w{2,30}+-(?=,|\ (?:und|oder|noch|bzw|sowie|als|wie)\b)  # the "Alters-" of a pair
        | im\ rahmen | zum\ beispiel | z\.\ ?b | u\.\ ?a | d\.\ ?h | alle\ rechte\ vorbehalten""",
)
_ADJECTIVE = r"(?:(?<=isch|lich)|(?<=ell|bar|ent|ant)|(?<=ig|al|iv|ar))"
# "Kinder" is a plural, but "Lehrer" and "Arbeiter" are not those of "Lehre" and "Arbeit".
_PLURAL_IN_ER = r"(?:(?<=kind|bild|buch|wort|land|haus|feld|wald|lied|volk|mann|geld)|(?<=gut))"
_PLURALS = {
    r"(?<=\w{3}in)nen$": "",
    r"(?<=nis)se[ns]?$|(?<=nis)$": "",
    rf"(?<=\w{{5}}){_ADJECTIVE}e[mr]$|{_PLURAL_IN_ER}ern?$": "",
    r"(?<=\w\we[lr])[ns]$": "",
    r"(?<=\w{3})(?:ens?|es?|(?<![su])s)$": "",
}

GERMAN = assembled(
    "de",
    _WORDS,
    spelling_by_rules(_PLURALS),
    grammar=Grammar(byline="von", conjunction="und", capitalises_nouns=True),
)
