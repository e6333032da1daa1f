"""French."""

from kor.languages.assembling import Words, assembled, spelling_by_rules
from kor.text.tables import Grammar

_WORDS = Words(
    function_words="""ailleurs aucun aucune aujourd auprès autant autour avez avaient beaucoup bien
        contre davantage ensuite eut furent fut grâce jamais mieux permettant permettent permettre
        pourraient quelqu rien soient sommes tandis toutefois travers trop versus voire vs""",
    content_words="""antérieur antérieure bas effet gens ouvert ouverte ouverts premier première
        personne proche relative retour nouveau spécifique spécifiques être tiers directe""",
    links="""à a au aux avec chez contre d dans de des du en entre et l la le les non par pour sans
        sur""",
    elisions="c d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu",
    headings="""r[eé]sum[eé] introduction contexte objectifs? buts? m[eé]thodes? m[eé]thodologie
        mat[eé]riels? r[eé]sultats? discussion conclusions? probl[eé]matique patients mots cl[eé]s?
        clefs?""",
    function_forms=r"""\w{3,}(?:[aeo]llement|alement|iquement|ivement|eusement|[ae]mment|èrement
        |aient|èrent|eront|erons|issent)""",
    stock_phrases=r"""(?:cet?|cette|pr[eé]sente?|notre)\ (?:pr[eé]sente?\ )?(?:article|travail
            |th[eè]se|[eé]tude|recherche|m[eé]moire|papier|contribution|communication)
        | nous\ \w{2,20}ons
        | \w{1,20}+(?:-t)?-(?:ils?|elles?|on|ci|là|nous)  # a verb with its pronoun
        | point\ de\ vue | en\ effet | par\ (?:exemple|rapport) | [aà]\ partir | au\ sein
        | tous\ droits\ r[eé]serv[eé]s""",
)
_PLURALS = {
    r"(?:(?<=eau)|(?<=yau)|(?<=materiau)|(?<=\weu)|(?<=\wou))x$": "",
    r"(?:(?<=trav)|(?<=vitr)|(?<=^cor)|(?<=^em)|(?<=^b))aux$": "ail",
    r"(?<=\w\w)aux$": "al",
    r"(?<=\w\w)(?<!s)s$": "",
}
# Without its "s", each is another word.
_NO_PLURALS = "cas cours fils fois fonds mais mois pays pois sens"

FRENCH = assembled(
    "fr",
    _WORDS,
    spelling_by_rules(_PLURALS, _NO_PLURALS),
    grammar=Grammar(genitive="de", byline="par", conjunction="et", adjectives_follow=True),
)
