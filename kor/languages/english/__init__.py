"""English, the language that the bundled tagger and models know."""

from kor.languages.english import words
from kor.languages.english.boilerplate import BOILERPLATE
from kor.languages.english.spelling import SPELLING
from kor.text.language import Language

ENGLISH = Language(
    code="en",
    stemmer="porter",
    function_words=words.FUNCTION_WORDS,
    stop_words=words.STOP_WORDS,
    acronyms=frozenset({"IT", "US", "WHO", "CAN", "CA", "AM", "CF", "NO"}),
    fixed_tokens=r"(?:e\.g|i\.e|al|vs|cf|Figs?|Eqs?|spp?|var|cv)\.(?!\w)",
    vectors_path=words.VECTORS_PATH,
    spelling=SPELLING,
    minor_words=words.MINOR_WORDS,
    grammar=words.GRAMMAR,
    hyphens=words.HYPHEN_RULES,
    quantities=words.QUANTITIES,
    boilerplate=BOILERPLATE,
    labels=words.LABEL_RULES,
    usage=words.USAGE_RULES,
)
