import gzip
import json

import pytest

from citegraph.paper import Context, Paper, Reference
from citegraph.readers import Problem, ReadOptions
from tests.citegraph.readers.reading import read

SHA = "ab" * 20
AUTHOR = {"first": "A.", "middle": ["B."], "last": "Author", "suffix": ""}


@pytest.fixture
def run(tmp_path):
    def run(*records, name="records.json", **options):
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
        items = read([tmp_path / name], ReadOptions(**options))
        return [item if isinstance(item, Problem) else item[1] for item in items]

    return run


def span(text, part, /, **more):
    return {"start": text.index(part), "end": text.index(part) + len(part), **more}


def paragraph(text, mentions, key="text", **more):
    spans = [span(text, part, ref_id=ref, **{key: part}) for part, ref in mentions.items()]
    return {"text": text, "cite_spans": spans, **more}


def cited_titles(paper):
    return [paper.references[context.reference].title for context in paper.citing_contexts]


def test_s2orc_2019_has_metadata_references_and_contexts(run):
    entry = {"title": "Lichen", "authors": [AUTHOR], "year": 1999, "links": "8"}
    body = [
        paragraph("Green moss grows [1] on old stones.", {"[1]": "BIBREF0"}, section="Moss"),
        paragraph("Figure 1: Moss [1]", {"[1]": "BIBREF0"}),
        paragraph("Keywords: moss [1]", {"[1]": "BIBREF0"}),
    ]
    parse = {"body_text": body, "bib_entries": {"BIBREF0": entry}, "abstract": [{"text": "Green."}]}
    metadata = {"title": "Moss", "abstract": None, "year": "2001", "pubmed_id": "5"}
    record = {"paper_id": "7", "metadata": metadata, "grobid_parse": parse, "latex_parse": None}
    assert run(record, context_words=2) == [
        Paper(
            "corpusid:7",
            "Moss",
            "Green.",
            year=2001,
            ids=("pmid:5",),
            references=(Reference("Lichen", ("A. B. Author",), 1999, ("corpusid:8",)),),
            citing_contexts=(Context("moss grows =-=[1]-=- on old", None, "Moss", 0),),
            body="Green moss grows [1] on old stones.",
        )
    ]


def test_s2orc_2020_metadata_and_parse_share_an_id(run):
    metadata = {"paper_id": "7", "title": "Moss", "outbound_citations": ["8"]}
    abstract = [{"text": "It is green."}, {"text": "Index Terms-moss, stones."}]
    parse = {"paper_id": "7", "abstract": abstract, "body_text": [], "bib_entries": {}}
    assert run(metadata, parse) == [
        Paper("corpusid:7", "Moss", references=(Reference(ids=("corpusid:8",)),)),
        Paper("corpusid:7", abstract="It is green."),
    ]


def test_a_doc2json_file_name_is_no_id(run):
    record = {"paper_id": "2020", "header": {}, "title": "Moss", "year": "", "pdf_parse": {}}
    assert run(record) == [Paper(title="Moss")]


def test_a_range_skips_the_entries_that_the_parse_lost(run):
    entries = {f"BIBREF{n - 1}": {"title": f"Work {n}"} for n in (1, 2, 4, 5)}
    body = [paragraph("See [2-4] here.", {"[2-4]": "BIBREF1"})]
    [paper] = run({"paper_id": SHA, "body_text": body, "bib_entries": entries})
    assert (paper.id, cited_titles(paper)) == (f"s2:{SHA}", ["Work 2", "Work 4"])


def test_a_range_in_cord19_follows_the_printed_numbers(run):
    order = [1, 10, 11, 2, 3, 4, 5, 6, 7, 8, 9]
    entries = {f"BIBREF{place}": {"title": f"Work {n}"} for place, n in enumerate(order)}
    body = [paragraph("See [8-10].", {"8": "BIBREF9", "10": "BIBREF1"}, key="mention")]
    [paper] = run({"paper_id": "PMC7", "body_text": body, "bib_entries": entries})
    assert (paper.id, cited_titles(paper)) == ("PMC7", ["Work 8", "Work 9", "Work 10"])


def test_unarxive_loses_its_placeholders_and_latex(run):
    text = "Use {{formula:f1}}-means {{cite:c1}} on {{formula:f2}} points."
    metadata = {
        "title": 'A K\\"ase\n  study',
        "abstract": "We gain 5% with $\\alpha$ moss.",
        "authors": "A. Author",
        "authors_parsed": [["Author", "A.", ""]],
        "versions": [{"created": "Thu, 22 Dec 2022 17:01:56 GMT"}],
    }
    ids = {"pmc_id": "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC12", "doi": ""}
    [paper] = run(
        {
            "paper_id": "2212.00001",
            "metadata": metadata,
            "body_text": [paragraph(text, {"{{cite:c1}}": "c1"})],
            "bib_entries": {"c1": {"bib_entry_raw": "B. Author. Lichen.", "ids": ids}},
            "ref_entries": {"f1": {"latex": "k "}, "f2": {"latex": "\\sum x"}},
        }
    )
    assert (paper.id, paper.year, paper.authors) == ("arxiv:2212.00001", 2022, ("A. Author",))
    assert (paper.title, paper.abstract) == ("A Käse study", "We gain 5% with α moss.")
    assert paper.references == (Reference(ids=("pmcid:12",), raw="B. Author. Lichen."),)
    assert paper.citing_contexts == (Context("Use k-means =-=[1]-=- on … points.", reference=0),)


def test_a_wrongly_laid_out_record_does_not_stop_the_file(run):
    good = {"paper_id": "7", "title": "Moss", "body_text": []}
    first, problem, last = run(good, good | {"body_text": ["text"]}, good)
    assert first == last == Paper("corpusid:7", "Moss")
    assert problem.line == 2


def annotated(text, **spans):
    return {"text": text, "annotations": {kind: json.dumps(each) for kind, each in spans.items()}}


def test_the_s2orc_dataset_is_read_through_its_annotations(run):
    entry = "Lichen in 1984. B Other, Stones. 1999"
    text = f"Moss\nA Author a@example.org\nGreen.\nStart\nIt grows [1] fast.\nCell [2]\n{entry}"
    content = annotated(
        text,
        title=[span(text, "Moss"), span(text, "Start")],
        author=[span(text, "A Author a@example.org")],
        authorfirstname=[span(text, "A")],
        authorlastname=[span(text, "Author")],
        abstract=[span(text, "Green.")],
        sectionheader=[span(text, "Start")],
        paragraph=[span(text, "It grows [1] fast."), span(text, "Cell [2]")],
        table=[span(text, "Cell [2]")],
        bibref=[span(text, "[1]", attributes={"ref_id": "b0"}), span(text, "[2]")],
        bibentry=[span(text, entry, attributes={"id": "b0", "matched_paper_id": 8})],
        bibtitle=[span(text, "Lichen in 1984")],
    )
    [paper] = run({"corpusid": 7, "externalids": {"doi": "10.1000/X"}, "content": content})
    assert (paper.id, paper.doi, paper.authors) == ("corpusid:7", "10.1000/x", ("A Author",))
    assert (paper.title, paper.abstract) == ("Moss", "Green.")
    assert paper.references == (Reference("Lichen in 1984", (), 1999, ("corpusid:8",), entry),)
    assert paper.citing_contexts == (Context("It grows =-=[1]-=- fast.", None, "Start", 0),)


def test_s2orc_v2_has_its_bibliography_apart(run):
    text = "It grows [1]."
    mention = span(text, "[1]", attributes={"ref_id": "b0"})
    body = annotated(text, paragraph=[span(text, text)], bib_ref=[mention])
    entry = span("Lichen", "Lichen", attributes={"id": "b0", "matched_paper_id": 8})
    back = annotated("Lichen", bib_entry=[entry])
    [paper] = run({"corpusid": 7, "title": "Moss", "body": body, "bibliography": back})
    assert (paper.title, paper.references[0].ids) == ("Moss", ("corpusid:8",))
    assert paper.citing_contexts == (Context("It grows =-=[1]-=-.", reference=0),)


def test_citation_lines_become_fragments_of_the_citing_paper(run):
    ends = [("8", ["It grows."]), ("8", None), (None, ["It rots."]), (None, None)]
    assert run(*({"citingcorpusid": "7", "citedcorpusid": c, "contexts": t} for c, t in ends)) == [
        Paper("corpusid:7", citing_contexts=(Context("It grows.", "corpusid:8"),)),
        Paper("corpusid:7", references=(Reference(ids=("corpusid:8",)),)),
        Paper("corpusid:7", citing_contexts=(Context("It rots."),)),
    ]


def test_a_dataset_without_text_is_refused_once(run):
    [problem] = run(*[{"corpusid": 7, "model": "m", "vector": "[0.1]"}] * 3)
    assert "embeddings dataset" in problem.cause


NEIGHBOUR = {"paperId": SHA, "corpusId": 8, "title": "Lichen"}
LICHEN = Paper("corpusid:8", "Lichen", ids=(f"s2:{SHA}",))


def page(end):
    return {"offset": 0, "data": [{"contexts": ["It grows."], end: NEIGHBOUR}]}


@pytest.mark.parametrize(
    ("end", "kind"), [("citingPaper", "citing_contexts"), ("citedPaper", "cited_contexts")]
)
def test_a_page_is_about_the_paper_in_its_file_name(run, end, kind):
    fragment = Paper("corpusid:8", **{kind: (Context("It grows.", "corpusid:7"),)})
    assert run(page(end), name="page_CorpusID-7_2.json") == [LICHEN, fragment]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("CorpusID:9", "corpusid:9"), ("DOI:10.1000/X", "10.1000/x"), (SHA, f"s2:{SHA}"), ("p", "p")],
)
def test_about_wins_over_the_file_name(run, typed, meant):
    _, fragment = run(page("citingPaper"), name="CorpusID-7.json", about=typed)
    assert fragment.citing_contexts[0].paper_id == meant


def test_a_page_about_an_unknown_paper_names_the_flag(run):
    paper, problem = run(page("citedPaper"))
    assert paper == LICHEN
    assert "`about=" in problem.cause
    assert "ambiguous" in run(page("citedPaper"), about="7")[0].cause


def test_an_unmatched_reference_is_no_paper(run):
    item = {"contexts": ["It grows."], "citedPaper": {"paperId": None, "title": "Ibid"}}
    contexts = (Context("It grows.", reference=0),)
    assert run(item, about="p") == [
        Paper("p", references=(Reference("Ibid"),), citing_contexts=contexts)
    ]


def test_single_papers_batches_and_searches_need_no_flag(run):
    assert run(NEIGHBOUR) == run([None, NEIGHBOUR]) == run({"data": [NEIGHBOUR]}) == [LICHEN]
    moss = {"paperId": "cd" * 20, "title": "Moss", "citations": [NEIGHBOUR]}
    edge = Paper("corpusid:8", references=(Reference(ids=("s2:" + "cd" * 20,)),))
    assert run(moss)[1:] == [LICHEN, edge]


def test_real_parses_have_a_context_for_every_linked_span(shared):
    folder = shared / "formats/s2orc"
    paths = [*folder.glob("s2orc-old/*.json"), *folder.glob("doc2json/*"), *folder.glob("*/*/*/*")]
    assert len(paths) == 10
    for path in paths:
        record = json.loads(path.read_bytes())
        parse = record.get("grobid_parse") or record.get("pdf_parse") or record
        keys = list(parse["bib_entries"])
        [(name, paper)] = read([path])
        found = {keys[c.reference] for c in paper.citing_contexts if c.reference is not None}
        spans = (span for each in parse["body_text"] for span in each["cite_spans"])
        assert name == "s2orc"
        assert {span["ref_id"] for span in spans} & set(keys) <= found
        assert paper.title == record.get("metadata", record).get("title", "")


def test_real_dataset_lines_keep_their_ids_and_text(shared):
    path = shared / "formats/s2orc/s2ag-datasets/abstracts-sample.jsonl.gz"
    lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    for line, (name, paper) in zip(lines, read([path]), strict=True):
        assert (name, paper.id) == ("s2-datasets", f"corpusid:{line['corpusid']}")
        assert len(paper.abstract) > 0.5 * len(line["abstract"])
