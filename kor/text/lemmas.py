"""What makes two phrases one idea: the same nouns, whatever their number, spelling and hyphens.

Stems join more than that: "organization" with "organs", and "universal" with "universities".
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from kor.text.signs import words_and_signs
from kor.text.stems import respelt

_LONGEST_ACRONYM = 5
UNSAID = frozenset({"and", "the"})
# Without its "s", each is another word.
_NO_PLURALS = frozenset(
    """acoustics aeronautics aesthetics athletics bioethics ceramics civics classics commons customs
    dynamics economics electronics ethics forensics genetics genomics geriatrics goods graphics
    humanities kinetics lens linguistics logistics mathematics mechanics news obstetrics optics
    orthopedics pediatrics physics politics pragmatics proteomics robotics semantics series species
    statistics thermodynamics bias gas atlas canvas pancreas chaos cosmos ethos mars""".split()  # noqa: SIM905
)
_OTHER_FORMS = {
    "aluminium": "aluminum", "appendices": "appendix", "bacilli": "bacillus", "cheque": "check",
    "cortices": "cortex", "draught": "draft", "ganglia": "ganglion", "geese": "goose",
    "jewellery": "jewelry", "judgement": "judgment", "knives": "knife", "lice": "louse",
    "calves": "calf", "wolves": "wolf", "selves": "self", "lives": "life", "wives": "wife",
    "manoeuvre": "maneuver", "offence": "offense", "plough": "plow", "practise": "practice",
    "protozoa": "protozoan", "sera": "serum", "storey": "story", "strata": "stratum",
    "tyre": "tire", "vortices": "vortex", "artefact": "artifact", "programme": "program",
    "enrolment": "enrollment", "fulfilment": "fulfillment", "esthetics": "aesthetics",
    "competency": "competence", "resiliency": "resilience",
    "esthetic": "aesthetic", "archeology": "archaeology", "archeological": "archaeological",
}  # fmt: skip
_BRITISH = {
    r"(?<=h)ae(?=m)|(?<=an)ae(?=sth|mi)|(?<=p)ae(?=d)|(?<=\w\w)ae(?=mi[ac])|^ae(?=tiol)": "e",
    r"(?<=^[fc])ae(?=[cs])|(?<=gyn)ae(?=c)|(?<=pal)ae(?=o)|(?<=medi)ae(?=v)": "e",
    r"^oe(?=dem|str|soph)|(?<=^f)oe(?=t)|(?<=rrh)oe(?=a)|(?<=pn)oe(?=a)|(?<=^c)oe(?=liac)": "e",
    r"(?<=ly)s(?=(?:e[dr]?|ing)$)": "z",
    r"(?<=\w{3}[^aeiouv])is(?=(?:e[dr]?|ing|able)$)": "iz",
    r"(?:(?<=od|on|ig)|(?<=eav|arm))our(?![cn])": "or",
    r"(?:(?<=met)|(?<=lit)|(?<=cent)|(?<=fib)|(?<=theat)|(?<=lch))re$": "er",
    r"(?<=alog)ue$": "",
    r"(?<=\w\w[ea])ll(?=(?:ed|ing|[eo]r)$)": "l",
    r"(?<=sul)ph": "f",
    r"(?<=^mo)u(?=l[dt])": "",
    r"(?<=^s)c(?=eptic)": "k",
}
_AMERICAN = [(re.compile(pattern), spelling) for pattern, spelling in _BRITISH.items()]
_MAY_BE_BRITISH = re.compile("[ao]e|[iy]s[eia]|ou[rl]|re$|ue$|ll|lph|scep")
_PLURALS = [
    (re.compile(r"(?<=\w\w)ies$"), "y"),
    (re.compile(r"(?:(?<=ss|sh|ch)|(?<=x))es$"), ""),
    (re.compile(r"(?<=\w\w)(?<![su])(?<![st]i)s$"), ""),
    (re.compile(r"(?<=\w{3})ae$"), "a"),
    (re.compile(r"(?<=child)ren$"), ""),
    (re.compile(r"(?<=bacteri)a$"), "um"),
]
# The endings that a plural leaves in doubt: "virus(es)" and "cause(s)", "calorie(s)" and "city".
_DOUBTFUL_END = re.compile(r"(?<=\w{3}s)is$|(?:(?<=\wus|\wch)|(?<=\w{3}[so]))e$")


@lru_cache(maxsize=2**17)
def lemma(word: str) -> str:
    """The American singular in lower case, or near enough for a key."""
    short = word.removesuffix("s")
    if 1 < len(short) <= _LONGEST_ACRONYM and short.isupper():
        return short.lower()  # "AIDS" is no plural, but "SVMs" is
    word = respelt(word)
    word = _OTHER_FORMS.get(word, word)
    if _american(word) not in _NO_PLURALS:
        for pattern, ending in _PLURALS:
            word, count = pattern.subn(ending, word)
            if count:
                break
    return _american(_OTHER_FORMS.get(word, word))


def _american(word: str) -> str:
    if _MAY_BE_BRITISH.search(word):
        for pattern, spelling in _AMERICAN:
            word = pattern.sub(spelling, word)
    return word


@lru_cache(maxsize=2**17)
def closing(lemma: str, follows: bool) -> str:
    """A lemma as the last word of a key. If it `follows` others, it ends as a long word would."""
    word = "xxx" * follows + (lemma[:-2] + "y" if lemma.endswith("ie") else lemma)
    return _DOUBTFUL_END.sub("", word)[3 * follows :]


def joined(lemmas: Iterable[str]) -> str:
    """Closed up, so that "data set" is "dataset". Numbers stay apart."""
    *words, last = [one for one in lemmas if one not in UNSAID] or [""]
    key = ""
    for word in (*words, closing(last, bool(words))):
        key += "." + word if word < ":" and key[-1:].isdigit() else word
    return key


@lru_cache(maxsize=2**17)
def idea_key(phrase: str) -> str:
    """The same for "Data-sets" and "dataset", and for "tumour" and "tumors"; not for "ER+" and
    "ER-"."""
    words = words_and_signs(phrase.lower() if " " in phrase and phrase.isupper() else phrase)
    return joined(map(lemma, words)) or phrase.strip().casefold()
