"""What a person types is kept, or refused with the reason."""

import pytest

import kor_cite

ABSTRACTS = [
    "Parkinson's disease and Alzheimer's disease in children of every age. Ulcers and arthritis.",
    "Nonsedating drugs such as cetirizine and loratadine. A randomised trial in women.",
]


@pytest.fixture(scope="module")
def propose(tmp_path_factory):
    with kor_cite.Library(tmp_path_factory.mktemp("typed") / "typed.db") as library:
        library.add({"abstract": abstract} for abstract in ABSTRACTS)
        yield lambda concept: library.search_string(concepts=[concept])


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ("non-sedating", ["non-sedating", "nonsedating"]),
        ("1,25-dihydroxyvitamin D", ["1,25-dihydroxyvitamin D"]),
        ("N,N-dimethyltryptamine", ["N,N-dimethyltryptamine"]),
        ("C++", ["C++"]),
        ("wom?n", ["wom?n"]),
        ("random* trial", ["random* trial"]),
        ("children", ["children", "child"]),
        ("arthritis", ["arthritis"]),
        ("AIDS", ["AIDS"]),
        ('"children"', ["children"]),
        ('"HIV/AIDS"', ["HIV/AIDS"]),
        ("“fight or flight”", ["fight or flight"]),
        ("cetirizine, loratadine", ["cetirizine", "loratadine"]),
        ("cetirizine\r\nloratadine", ["cetirizine", "loratadine"]),
        ("(cetirizine[tiab] OR loratadine[Title/Abstract])", ["cetirizine", "loratadine"]),
        ("1alpha,25-dihydroxyvitamin D", ["1alpha,25-dihydroxyvitamin D"]),
        ("IL-6,IL-8", ["IL-6", "IL-8"]),
        ("poly(A)", ["poly(A)"]),
        ("tumo?r", ["tumo?r", "tumor"]),
        ("e-health", ["e-health", "ehealth"]),
        ("'heart attack' OR ‘Crohn’s disease’", ["heart attack", "Crohn's disease"]),
        ("covid＊", ["covid*"]),
    ],
)
def test_a_term_is_kept_and_gains_only_its_variants(propose, typed, terms):
    assert propose(typed).groups == [terms]


@pytest.mark.parametrize(
    "typed",
    [
        "drugs = cetirizine or loratadine",
        "drugs=cetirizine,loratadine",
        "cetirizine\tloratadine",
        "cetirizine OR\nloratadine OR",
        "- cetirizine\n- loratadine",
        "1. cetirizine\n2. loratadine",
        "cetirizine, and loratadine",
        "cetirizine，loratadine\u200b",
        '(("cetirizine"[tiab]) OR (loratadine))',
    ],
)
def test_a_list_is_read_however_it_was_pasted(propose, typed):
    assert propose(typed).groups == [["cetirizine", "loratadine"]]


def test_a_set_phrase_may_have_and(propose):
    assert propose("head and neck cancer").groups[0][0] == "head and neck cancer"


def test_letters_in_brackets_give_both_words(propose):
    assert propose("tumo(u)r").groups[0][:2] == ["tumor", "tumour"]


@pytest.mark.parametrize(
    ("typed", "note"),
    [('"Asthmaa"[Mesh]', "check its spelling"), ("age >65", "symbols"), ("child$", "at most one")],
)
def test_what_a_database_may_read_otherwise_is_noted(propose, typed, note):
    assert any(note in line for line in propose(typed).notes())


def test_a_possessive_is_kept_and_no_other_disease_is_added(propose):
    [terms] = propose("Parkinson’s disease").groups
    assert terms[0] == "Parkinson's disease"
    assert "Parkinson disease" in terms
    assert all(term.startswith("Parkinson") for term in terms)


@pytest.mark.parametrize(
    ("typed", "pubmed", "words"),
    [
        (
            '"Histamine H1 Antagonists"[Mesh]',
            '"Histamine H1 Antagonists"[mh]',
            "Histamine H1 Antagonists",
        ),
        ("Rhinitis, Allergic[mh:noexp]", '"Rhinitis, Allergic"[mh:noexp]', "Allergic Rhinitis"),
        ('"Asthma/drug therapy"[majr]', '"Asthma/drug therapy"[majr]', "Asthma"),
    ],
)
def test_a_heading_stays_one_in_pubmed_and_is_words_elsewhere(propose, typed, pubmed, words):
    proposal = propose(typed)
    assert proposal.queries["pubmed"] == pubmed
    assert proposal.queries["scopus"] == f'TITLE-ABS-KEY("{words}")'
    assert "Scopus has no MeSH" in proposal.notes("scopus")[0]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("cetirizine/loratadine", "slash"),
        ("asthma AND children", "AND or NOT"),
        ("asthma and children", "two concepts or one phrase"),
        ("asthma -children", "two concepts or one phrase"),
        ("asthma N3 child", "proximity"),
        ('"heart attack"~3', "proximity"),
        ("'asthma'/de", "Embase"),
        ('(MH "Asthma+")', "EBSCO"),
        ("MeSH descriptor: [Asthma] explode all trees", "Cochrane"),
        ("pH=7", "names a field"),
        ("TITLE(asthma)", "names a field"),
        ("drugs: aspirin; ibuprofen", "drugs = aspirin"),
        ("#1 OR #2", "lines of another search"),
        ("child$2", "wildcard of another"),
        ("wom#n", "wildcard of another"),
        ("aspirin, ibuprofen etc.", "unsaid"),
        ("diabetes, type 2", "heading or a list"),
        ("heart adj3 failure", "proximity"),
        ("heart NEAR/3 failure", "proximity"),
        ("exp Asthma/", "Ovid"),
        ("asthma.ti,ab.", "Ovid"),
        ("Smith[au]", r"field \[au\]"),
        ("TS=(asthma)", "names a field"),
        ('"asthma', "not closed"),
        ('x") NOT ("y[mh]; tea', "quotation marks inside"),
        ("body mass index (BMI)", "brackets"),
        ("Diabetes Mellitus, Type 2", "heading or a list"),
        ("heart *", "outside a word"),
        ("a*b*c*d*e*f", "too many wildcards"),
        ("; ;", "needs a word"),
        ("x" * 30_000, "20,000 characters"),
        ("x;" * 600, "500 terms"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_kept_is_refused_with_the_reason(propose, typed, reason):
    with pytest.raises(kor_cite.OptionError, match=reason):
        propose(typed)
