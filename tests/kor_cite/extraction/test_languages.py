"""Papers in other languages, from the text to the result."""

import json
import unicodedata
from dataclasses import replace

import pytest
import spacy

import kor_cite
from kor_cite import Context, ModelError, OptionError, Paper

SPANISH = Paper(
    id="es",
    title="La contaminación del aire junto a las escuelas",
    abstract="La contaminación del aire agrava el asma infantil. En este trabajo se midió el ozono "
    "en doce patios. El asma infantil fue más frecuente donde la contaminación del aire era alta.",
)
FRENCH = Paper(
    id="fr",
    title="L’apprentissage automatique pour trier les déchets",
    abstract="Résumé : Nous appliquons l'apprentissage automatique au tri des déchets ménagers. "
    "L’apprentissage automatique reconnaît le verre, mais il confond encore les plastiques.",
)
PORTUGUESE = Paper(
    id="pt",
    title="ENERGIA SOLAR NAS ILHAS DO AMAZONAS",
    abstract="A ENERGIA SOLAR SUBSTITUI OS GERADORES EM MUITAS COMUNIDADES. OBSERVA-SE QUE A "
    "ENERGIA SOLAR NÃO BASTA NOS MESES DE CHUVA, QUANDO AS BATERIAS FICAM VAZIAS.",
)
GERMAN = Paper(
    id="de",
    title="Künstliche Intelligenz in der Pflege",
    abstract="Künstliche Intelligenz soll Pflegekräfte entlasten. Wir haben in drei Heimen "
    "gefragt, ob künstliche Intelligenz die Dokumentation wirklich verkürzt und wem sie nützt.",
)
ITALIAN = Paper(
    id="it",
    title="Il mercato del lavoro nelle regioni alpine",
    abstract="Il mercato del lavoro dipende dall'andamento del turismo. Questo studio mostra che "
    "il mercato del lavoro è più stabile nelle valli che hanno anche un'industria.",
)
ENGLISH = Paper(
    id="en",
    title="Graph kernels for molecules",
    abstract="Graph kernels compare molecules by their substructures. We show that graph kernels "
    "predict toxicity better than fingerprints.",
)
CHINESE = Paper(id="zh", title="基于引文网络的关键词抽取", abstract="本文提出一种新的方法。")
MIXED = [SPANISH, ENGLISH, CHINESE, FRENCH, GERMAN, replace(SPANISH, id="es2"), ITALIAN]


def result_of(paper, **options):
    return next(kor_cite.extract_batch([paper], **options))


@pytest.mark.parametrize(
    ("paper", "phrase"),
    [
        (SPANISH, "contaminación del aire"),
        (FRENCH, "apprentissage automatique"),
        (PORTUGUESE, "energia solar"),
        (GERMAN, "künstliche intelligenz"),
        (ITALIAN, "mercato del lavoro"),
    ],
)
def test_the_subject_leads_the_list_with_its_spans_and_reasons(paper, phrase):
    result = result_of(paper, explain=True)
    assert result.language == paper.id
    assert result.warnings == ()
    (found,) = [keyphrase for keyphrase in result[:2] if keyphrase.phrase.lower() == phrase]
    said = [getattr(paper, span.field)[span.start : span.end].lower() for span in found.spans]
    assert said == [phrase] * 3
    assert 0.2 < found.score < 1
    assert any(reason.effect > 0 for reason in found.reasons)


@pytest.mark.parametrize("paper", [SPANISH, FRENCH, PORTUGUESE, GERMAN, ITALIAN])
def test_no_function_word_or_heading_is_at_the_edge_of_any_phrase(paper):
    minor = """la el las del en se este l le les des nous résumé a os do nas que não observa-se der
        die in wir ob il nelle che dall un"""
    for phrase in result_of(paper, top=100).phrases:
        words = phrase.lower().replace("’", " ").replace("'", " ").split()
        assert {words[0], words[-1]}.isdisjoint(minor.split()), phrase


def test_a_long_list_is_not_filled_with_the_modifier_of_a_listed_phrase():
    assert "infantil" not in result_of(SPANISH, top=100).phrases
    assert "künstliche" not in map(str.lower, result_of(GERMAN, top=100).phrases)


def test_a_lone_adjective_is_not_worth_having_though_its_stem_is_a_keywords():
    abstract = (
        "Nous comparons des indices lexicaux, acoustiques et syntaxiques pour découper un journal."
    )
    phrases = kor_cite.extract("La segmentation des journaux", abstract, language="fr").phrases
    assert "segmentation" in " ".join(phrases)
    assert not {"lexicaux", "acoustiques", "syntaxiques"}.intersection(phrases)


def test_a_mixed_batch_keeps_its_order_and_gives_each_paper_its_own_result():
    results = list(kor_cite.extract_batch(MIXED, explain=True))
    assert [result.language for result in results] == ["es", "en", "zh", "fr", "de", "es", "it"]
    assert results == [result_of(paper, explain=True) for paper in MIXED]


def test_a_language_with_no_stemmer_gets_no_keyphrases_and_is_named():
    result = result_of(CHINESE)
    assert result.phrases == []
    assert "in Chinese, which kor-cite cannot read" in result.warnings[0]


def test_a_named_language_overrules_the_text():
    assert result_of(SPANISH, language="pt_BR").language == "pt"
    assert result_of(ENGLISH, language="es").phrases


@pytest.mark.parametrize(("given", "cause"), [("zh", "cannot read Chinese"), ("1", "such as pt")])
def test_a_named_language_must_be_one_that_can_be_read(given, cause):
    with pytest.raises(OptionError, match=cause):
        kor_cite.Options(language=given)


def test_what_only_an_english_title_says_is_not_listed_as_spanish():
    paper = replace(SPANISH, title="The pollution of the air at schools")
    phrases = " ".join(result_of(paper, top=100).phrases)
    assert "asma infantil" in phrases
    assert "pollution" not in phrases


def test_decomposed_accents_change_no_phrase():
    title, abstract = (
        unicodedata.normalize("NFD", text) for text in (SPANISH.title, SPANISH.abstract)
    )
    phrases = result_of(Paper(title=title, abstract=abstract), top=2).phrases
    composed = {unicodedata.normalize("NFC", phrase) for phrase in phrases}
    assert composed == set(result_of(SPANISH, top=2).phrases)


def test_an_excluded_phrase_is_matched_in_the_papers_language():
    phrases = result_of(SPANISH, exclude=["contaminaciones del aire"]).phrases
    assert "asma infantil" in phrases
    assert "contaminación del aire" not in phrases


@pytest.mark.parametrize("text", ["", "de la", "1984", "¿?"])
def test_a_text_with_no_content_gets_an_empty_list(text):
    assert kor_cite.extract(text, language="es", explain=True).phrases == []


def score_of(phrase, paper):
    (found,) = [kept for kept in result_of(paper, top=30, explain=True) if kept.phrase == phrase]
    return found.score, [reason.text for reason in found.reasons]


OZONE = "El ozono sube en verano, y por eso medimos el ozono cada hora en los patios de la ciudad. "


def test_a_body_raises_the_phrases_that_it_keeps_saying():
    score, reasons = score_of("ozono", replace(SPANISH, body=f"{OZONE * 4}\n\n" * 10))
    assert score > score_of("ozono", SPANISH)[0]
    assert "the body says it 80 times" in reasons


def test_the_opening_of_a_body_stands_in_for_a_missing_abstract():
    paper = Paper(title="Informe", body=f"Introducción\n\n{SPANISH.abstract}\n\n{OZONE * 3}")
    result = result_of(paper, top=3)
    assert set(result.phrases) == {"contaminación del aire", "asma infantil", "ozono"}
    for keyphrase in result:
        said = {(span.field, paper.body[span.start : span.end]) for span in keyphrase.spans}
        assert said == {("body", keyphrase.phrase)}


PREFACE = (
    "La editorial universitaria presenta con orgullo este volumen de su colección. El lector "
    "encontrará en sus páginas el esmero que la editorial universitaria pone en cada libro.\n\n"
) * 12
CHAPTERS = (
    "Los ayuntamientos publican pocos datos sobre sus contratos. La transparencia depende del "
    "tamaño de los ayuntamientos, y los vecinos piden más transparencia. Se midió el ozono.\n\n"
) * 60


@pytest.mark.parametrize("abstract", ["", SPANISH.abstract], ids=["no abstract", "abstract"])
def test_a_body_proposes_phrases_that_its_opening_lacks(abstract):
    paper = Paper(title="Informe anual", abstract=abstract, body=PREFACE + CHAPTERS)
    assert {"ayuntamientos", "transparencia"} <= set(result_of(paper, top=10).phrases)


def test_spans_cover_the_whole_body():
    paper = Paper(title="Informe anual", body=CHAPTERS)
    (found,) = [keyphrase for keyphrase in result_of(paper) if keyphrase.phrase == "transparencia"]
    assert [paper.body[span.start : span.end] for span in found.spans] == ["transparencia"] * 120


def test_no_reason_takes_the_abstract_for_the_whole_paper():
    result = result_of(replace(SPANISH, body=CHAPTERS), top=30, explain=True)
    reasons = {reason.text for keyphrase in result for reason in keyphrase.reasons}
    assert "the body says it 120 times" in reasons
    assert not [text for text in reasons if "occurs" in text or "stands" in text]


@pytest.mark.parametrize("body", [CHAPTERS, "de la", "..."], ids=["long", "no phrase", "no word"])
def test_a_body_changes_no_other_papers_result(body):
    papers = [SPANISH, replace(SPANISH, id="whole", body=body), replace(SPANISH, id="last")]
    results = list(kor_cite.extract_batch(papers, explain=True, top=30))
    assert results == [result_of(paper, explain=True, top=30) for paper in papers]
    assert result_of(Paper(title="de", body=body), language="es", explain=True).language == "es"


@pytest.mark.parametrize("heading", ["Presentación", "PRÓLOGO", "## Prefacio", "Foreword"])
def test_a_preface_is_no_abstract(heading, tmp_path):
    file = tmp_path / "report.txt"
    text = f"Informe anual\n\n{heading}\n\n{PREFACE}Introducción\n\n{CHAPTERS}"
    file.write_text(text, encoding="utf-8")
    (paper,) = kor_cite.read_papers(file)
    assert paper.abstract == ""
    assert "editorial universitaria" in paper.body


def test_a_body_in_another_language_is_left_out_with_its_citing_contexts_and_a_warning():
    paper = replace(ENGLISH, body=CHAPTERS, citing_contexts=(Context(OZONE),) * 8)
    result = result_of(paper, explain=True)
    assert result.keyphrases == result_of(ENGLISH, explain=True).keyphrases
    (warning,) = result.warnings
    assert "the body is in Spanish" in warning
    assert "`language='es'`" in warning
    assert result_of(paper, body=False) == result_of(ENGLISH)


def test_a_named_language_that_the_text_plainly_is_not_in_gets_a_warning():
    (warning,) = result_of(replace(ENGLISH, abstract=ENGLISH.abstract * 2), language="pt").warnings
    assert "seems to be in English" in warning
    assert "Portuguese" in warning
    assert result_of(SPANISH, language="es").warnings == ()
    assert result_of(Paper(title=ENGLISH.title), language="pt").warnings == ()


def test_citation_contexts_raise_the_phrases_that_they_say():
    score, reasons = score_of("ozono", replace(SPANISH, cited_contexts=(Context(OZONE),) * 8))
    assert score > score_of("ozono", SPANISH)[0]
    assert "it is in 8 of the citation contexts" in reasons


def test_a_body_or_contexts_in_another_language_change_no_score():
    english = ENGLISH.abstract * 5
    paper = replace(SPANISH, body=english, cited_contexts=(Context(english),))
    assert result_of(paper).keyphrases == result_of(SPANISH).keyphrases


def test_the_network_method_reads_other_languages_too():
    spanish, *_ = kor_cite.extract_batch(MIXED, method="network")
    assert spanish.phrases == result_of(SPANISH).phrases


@pytest.mark.parametrize(
    ("method", "cause"), [("kor", "kor has no tagger"), ("hybrid", "hybrid reads only English")]
)
def test_a_method_that_cannot_read_a_language_says_so(method, cause):
    spanish, english = kor_cite.extract_batch([SPANISH, ENGLISH], method=method)
    assert english.phrases
    assert spanish.phrases == []
    assert cause in spanish.warnings[0]
    assert "Spanish" in spanish.warnings[0]


def test_the_command_names_each_language_and_takes_one(run, tmp_path):
    file = tmp_path / "mixed.jsonl"
    file.write_text(
        "".join(json.dumps(kor_cite.paper_to_line(paper)) + "\n" for paper in MIXED[:3])
    )
    done = run("extract", file, "--format", "jsonl")
    assert [json.loads(line)["language"] for line in done.stdout.splitlines()] == ["es", "en", "zh"]
    assert "Chinese" in done.stderr
    assert "--language" in done.stderr
    done = run("extract", file, "--format", "jsonl", "--language", "it")
    assert {json.loads(line)["language"] for line in done.stdout.splitlines()} == {"it"}


TAGGED = {
    "Redes": "NOUN",
    "neuronales": "ADJ",
    "predicen": "VERB",
    "lluvias": "NOUN",
    "fuertes": "ADJ",
}


def trained_pipeline(component, key):
    """Teach a component the one sentence, which it can only memorise."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("es")
    nlp.add_pipe(component)
    gold = {"words": list(TAGGED), key: list(TAGGED.values())}
    examples = [spacy.training.Example.from_dict(nlp.make_doc(" ".join(TAGGED)), gold)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    return nlp


def ruled_pipeline():
    nlp = spacy.blank("es")
    ruler = nlp.add_pipe("attribute_ruler")
    for word, tag in TAGGED.items():
        ruler.add([[{"ORTH": word}]], {"POS": tag})
    return nlp


@pytest.mark.parametrize(
    "make",
    [
        lambda: trained_pipeline("morphologizer", "pos"),
        lambda: trained_pipeline("tagger", "tags"),
        ruled_pipeline,
    ],
)
def test_a_pipeline_with_universal_tags_lets_kor_read_its_language(make, tmp_path):
    make().to_disk(tmp_path)
    spanish = Paper(title=" ".join(TAGGED), language="es")
    options = {"method": "kor", "spacy_model": str(tmp_path)}
    tagged, english, french = kor_cite.extract_batch([spanish, ENGLISH, FRENCH], **options)
    assert set(tagged.phrases) == {"Redes neuronales", "lluvias fuertes"}
    assert english == result_of(ENGLISH, method="kor")
    assert "pipeline for French" in french.warnings[0]
    for method in ("textrank", "expandrank"):
        listed = result_of(spanish, **options | {"method": method}).phrases
        assert "Redes neuronales" in listed
        assert "neuronales" not in listed


def test_a_pipeline_with_no_tags_is_refused(tmp_path):
    spacy.blank("es").to_disk(tmp_path)
    with pytest.raises(ModelError, match="has no part-of-speech tagger"):
        kor_cite.extract("Redes", method="kor", spacy_model=str(tmp_path))
