"""A second language needs only another instance, and leaves English as it is."""

import subprocess
import sys
from dataclasses import replace

import pytest
import Stemmer

from ceke.ngrams import Ngrams
from citegraph.paper import Context, Paper
from kor.analysis import analyse
from kor.citation_contexts import find_in_contexts
from kor.languages.english import ENGLISH
from kor.ranker import Ranking, Selection
from kor.selection import keyphrases
from kor.tagging.tagger import load_tagger
from kor.text.boilerplate import without_boilerplate
from kor.text.language import Language
from kor.text.tables import Boilerplate, MinorWords, word_set
from kor.text.tokens import split_tokens
from kor.text.words import mend

SPANISH = Language(
    code="es",
    stemmer="spanish",
    function_words=word_set("de el en la las los y"),
    minor_words=MinorWords(in_phrases=word_set("de")),
)
PAPER = Paper(
    title="Las redes sociales",
    abstract="La red social y el uso de datos.",
    cited_contexts=(Context("En las redes sociales, y en la red social."),),
)


def test_each_language_stems_by_its_own_rules():
    assert SPANISH.stem("sociales") == Stemmer.Stemmer("spanish").stemWord("sociales")
    assert SPANISH.phrase_key("redes sociales") == SPANISH.phrase_key("red social")
    assert ENGLISH.phrase_key("redes sociales") != ENGLISH.phrase_key("red social")


def test_a_token_is_described_anew_in_each_language():
    paper = Paper(title="la the")
    for language, expected in [(ENGLISH, [False, True]), (SPANISH, [True, False])]:
        assert analyse([paper], load_tagger(), language).is_function_word.tolist() == expected


def test_candidates_and_contexts_follow_the_language_of_the_analysis(spelt):
    candidates = Ngrams.plausible(analyse([PAPER], load_tagger(), SPANISH)).all
    phrases = spelt(candidates)
    assert [phrase for phrase in phrases if " " in phrase] == ["redes sociales", "uso de datos"]
    row = phrases.index("redes sociales")
    assert candidates.counts[row] == find_in_contexts(candidates).count()[row] == 2


def test_only_its_own_headings_are_blanked():
    spanish = replace(SPANISH, boilerplate=Boilerplate(heading_word="resultados"))
    text = "Resultados: uno. Results: dos."
    assert without_boilerplate(text, spanish).split() == [".", "uno.", "Results:", "dos."]
    assert without_boilerplate(text, SPANISH) == text


def test_a_language_can_cut_its_own_tokens():
    french = replace(SPANISH, fixed_tokens=r"[ld]['’](?=\w)")
    assert split_tokens("l'analyse d’images", french) == ["l'", "analyse", " d’", "images"]


def test_a_language_with_no_vectors_mends_a_split_word():
    assert mend("algo-\nritmo", SPANISH) == "algoritmo"


def test_each_field_gives_its_own_text():
    fields = ("title", "abstract", "body")
    paper = Paper(title="Graphs", abstract="Kernels", body="Chemistry")
    candidates = Ngrams.of(analyse([paper], load_tagger(), whole_body=True)).all
    (listed,) = keyphrases(Ranking(candidates, candidates.counts / 2), Selection())
    assert [(entry.spans[0].field, entry.phrase) for entry in listed] == [
        (field, getattr(paper, field)) for field in fields
    ]


@pytest.mark.parametrize("heavy", ["numpy", "spacy"])
def test_importing_a_language_is_cheap(heavy):
    program = "import sys, kor.languages.english; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "kor.text.language" in done.stdout.split()
    assert heavy not in done.stdout.split()
