"""Scientific names stay whole, and what is not an abstract's subject stays out."""

import pytest

import kor_cite
from ceke.ngrams import Ngrams
from kor.languages.english import ENGLISH


@pytest.fixture
def candidates(analysed, spelt):
    return lambda text: set(spelt(Ngrams.plausible(analysed(text)).all))


@pytest.mark.parametrize(
    "name",
    [
        *("dibenz[a,h]anthracene", "poly(vinyl alcohol)", "N,N'-diphenylurea", "2,4-dinitrophenol"),
        *("4,4'-bipyridine", "(+)-catechin", "[18F]FDG", "25(OH)D", "Cr(VI)", "Ca(OH)2"),
        *("17β-estradiol", "TNF-α", "IL-6", "miR-21-5p", "S. mutans", "A. thaliana", "E.coli"),
        *("F#", "C++", ".NET", "Graves' disease", "Kaposi's sarcoma"),
        *("Crohn’s disease", "e-learning"),
    ],
)
def test_a_name_is_one_candidate_and_no_part_of_it_is(candidates, name):
    assert candidates(f"It is about {name} and it is.") == {name}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a support vector machine(SVM)-based rule", "support vector machine"),
        ("an IL-6-induced fever", "IL-6"),
        ("the 'smart cities' idea", "smart cities"),
        ("a lack of vitamin A in food", "vitamin A"),
        ("we compare C, C++ and C# here", "C#"),
        ("a classiﬁer", "classifier"),
    ],
)
def test_what_only_looks_like_one_name_is_parted(candidates, text, wanted):
    assert wanted in candidates(text)


@pytest.mark.parametrize(
    "text",
    [
        "BACKGROUND: Moss. DESIGN, SETTING, AND PARTICIPANTS: Slate. MAIN OUTCOME MEASURES: Rain.",
        "BackgroundMoss.MethodsSlate.ResultsRain.",
        "Purpose - Moss. Design/methodology/approach - Slate. Findings - Rain.",
        "Background Moss. Materials and methods Slate. Conclusions Rain.",
        *(
            f"Purpose{mark}Moss. Design/methodology/approach{mark}Slate. Findings{mark}Rain. "
            f"Research limitations/implications{mark}Moss. Practical implications{mark}Slate. "
            f"Originality/value{mark}Rain. Paper type{mark}Research paper"
            for mark in (" – ", ": ", " ", "", ". ", "\n", "- ")
        ),
        "Aim: Moss. What is known already: Slate. Authors' conclusions: Rain.",
        "Aim: Moss. Results: Slate. Main results and the role of chance: Rain.",
        "PURPOSE Moss. FINDINGS Slate. RESEARCH LIMITATIONS/IMPLICATIONS Rain.",
        "Aim: Moss. Results: Slate. Implications for nursing management: Rain.",
        "Ethnopharmacological relevance: Moss. Aim of the study: Slate. Results: Rain.",
        "Objective Moss. Data sources Slate. Main outcome measures Rain. Results Moss.",
        "<h4>Purpose</h4><p>Moss</p><h4>Findings</h4><p>Slate</p>"
        "<h4>Social implications</h4><p>Rain</p>",
        '<a href="/gene-expression" download>Moss</a>, <gene>Slate</gene>, <img src=a.png> Rain.',
        "&lt;p&gt;Moss&lt;/p&gt;<!-- not this -->Slate,&nbsp;<font color=red>Rain</font>",
        "Moss. Slate. Rain. © 2021 Mossy Press B.V. All rights reserved.",
        "Moss. Slate. Rain. Funding: The Mossy Trust, and Roofers Ltd.",
        "© 2020, The Author(s). Moss is. Slate. Rain.",
        "Moss (aOR 1.4, 95% CI 1.1-1.9; p = 0.02). Slate (SD 3; n = 12). Rain, 5 mg/kg/day.",
        "Moss. Slate. Rain. Trial registration: ClinicalTrials.gov NCT01234567; ISRCTN12345678.",
        r"<p>Moss</p><i>Slate</i>, $\sum_i x_i = 1$, \emph{Rain} \cite{kay}.",
    ],
)
def test_boilerplate_gives_no_candidates(candidates, text):
    assert candidates(text) == {"Moss", "Slate", "Rain"}


@pytest.mark.parametrize("text", ["Design Science is young.", "Population Health: a view."])
def test_a_subject_that_opens_like_a_heading_stays(candidates, text):
    assert " ".join(text.replace(":", "").split()[:2]) in candidates(text)


@pytest.mark.parametrize(
    "subject", ["Social Value Orientation", "Clinical sample DNA", "Evidence-Based Medicine"]
)
def test_a_subject_stays_among_real_headings(candidates, subject):
    assert subject in candidates(f"Methods We weigh moss. {subject} is used. Results It grows.")


@pytest.mark.parametrize("method", ["boosted", "kor"])
@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"$\alpha$-Fe$_2$O$_3$", "α-Fe2O3"),
        ("CO<sub>2</sub> capture", "CO2 capture"),
        ('carbon <a href="/a?b=1&c=2">fixation</a> rate', "carbon fixation rate"),
        ("<m:math><m:mi>CO</m:mi><m:mn>2</m:mn></m:math> capture", "CO2 capture"),
    ],
)
def test_markup_is_read_as_it_prints_and_spans_index_the_original(method, written, read):
    text = f"Aims: At $T = 9$, we study the {written}. The {written} is of use."
    found = {
        keyphrase.phrase: keyphrase for keyphrase in kor_cite.extract(abstract=text, method=method)
    }
    assert [text[span.start : span.end] for span in found[read].spans] == [written] * 2


@pytest.mark.parametrize(
    "pair",
    [
        "study studies",
        "case cases",
        "virus viruses",
        "analysis analyses",
        "boxes box",
        "wiki wikis",
        "modelling modeling",
    ],
)
def test_a_plural_is_the_same_word(pair):
    assert len(set(map(ENGLISH.singular, pair.split()))) == 1


def test_words_of_one_stem_are_listed_apart_and_the_commonest_first():
    text = "The university grew. Each university studies the universe, as universities do."
    found = kor_cite.extract("Funding a university", text, top=30)
    words = [
        keyphrase for keyphrase in found if keyphrase.phrase.lower() in ("university", "universe")
    ]
    assert [(keyphrase.phrase, len(keyphrase.spans)) for keyphrase in words] == [
        ("university", 4),
        ("universe", 1),
    ]
