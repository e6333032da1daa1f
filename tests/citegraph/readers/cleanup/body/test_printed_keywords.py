import pytest

from citegraph.readers.cleanup.body.printed_keywords import blank_keyword_lists

BEFORE = "Moss soaks up the rain that falls on a slate roof."
AFTER = "The cushions that we weighed in spring held twice their own weight of water."
LISTS = [
    "Keywords: bryophytes, roof ecology, runoff",
    "KEYWORDS\nbryophytes, roof ecology, runoff",
    "Key words. Bryophytes, roof ecology, runoff.",
    "Keywords bryophytes · roof ecology · runoff",
    "Keywords Bryophytes Roof ecology Runoff",
    "keywords: bryophytes; roof ecology; runoff",
    "Author keywords: bryophytes, roof\necology, runoff",
    "Additional Key Words and Phrases: bryophytes,\nRoof ecology, runoff",
    "Index Terms—bryophytes, E. coli, runoff.",
    "**Keywords:** bryophytes, roof ecology",
    "## Keywords\n\nbryophytes, roof ecology",
    "Keywords\n\nBryophytes\n\nRoof ecology\n\nRunoff",
    "Keywords:\n- bryophytes\n- roof ecology",
    "* Keywords: bryophytes, roof ecology",
    "1 Key words: bryophytes, roof ecology",
    "K E Y W O R D S\nbryophytes, roof ecology",
    "Palabras clave: briófitas, tejados, escorrentía",
    "Palavras-chave: Briófitas. Telhados verdes. Água da chuva.",
    "Descritores: Briófitas; Telhados",
    "Mots-clés : bryophytes, toitures, eau de pluie",
    "Schlüsselwörter Moose · Schieferdach · Regenwasser",
    "Schlagworte: Moose, Schieferdach",
    "Ключевые слова: мхи, кровля",
    "关键词：苔藓；屋顶",
]


@pytest.mark.parametrize("line_end", ["\n\n", "\n", "\r\n"])
@pytest.mark.parametrize("printed", LISTS)
def test_a_list_becomes_spaces_and_the_text_round_it_stays_in_place(printed, line_end):
    text = line_end.join([BEFORE, printed, AFTER])
    blanked = blank_keyword_lists(text)
    assert blanked.split() == f"{BEFORE} {AFTER}".split()
    assert blanked.index(AFTER) == text.index(AFTER)


@pytest.mark.parametrize("printed", LISTS)
def test_a_list_may_end_the_text(printed):
    assert blank_keyword_lists(f"{BEFORE}\n\n{printed}").strip() == BEFORE


@pytest.mark.parametrize("label", ["Keywords:", "Key words.", "Index Terms—", "Mots clés :"])
def test_a_list_within_a_paragraph_ends_at_its_full_stop(label):
    blanked = blank_keyword_lists(f"{BEFORE} {label} bryophytes, runoff. {AFTER}")
    assert blanked.split() == f"{BEFORE} {AFTER}".split()


def test_a_list_of_one_keyword_a_line_stops_at_the_next_section():
    blanked = blank_keyword_lists("Keywords\nMoss\nSlate\n1 Introduction\nRoofs leak.")
    assert blanked.split() == ["1", "Introduction", "Roofs", "leak."]


@pytest.mark.parametrize(
    "text",
    [
        "Keywords are short, useful, and cheap to assign.",
        "Keyphrases provide a summary, an index, and more.",
        "Keyphrase extraction, indexing and search",
        "Authors choose their own\nkeywords. Indexers, by contrast, do not.",
        "We searched by keywords, authors, and years.",
        "Keywords chosen by authors tend to be longer than those of indexers, as we show below.",
        "The monkey words, calls, and cries were recorded.",
    ],
)
def test_prose_about_keywords_stays(text):
    assert blank_keyword_lists(f"{BEFORE}\n\n{text}") == f"{BEFORE}\n\n{text}"
