"""PDFs of an invented paper, set here in the manner of several publishers."""

import gzip
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from citegraph.readers import Problem, ReadOptions
from citegraph.readers.formats.pdf.text_layer.pages import MAX_PAGES
from tests.citegraph.readers.formats.pdf.typesetting import (
    ABSTRACT,
    FILLER,
    KEYWORDS,
    TEXT,
    TITLE,
    Page,
    pdf,
)
from tests.citegraph.readers.reading import read


def paper_of(*pages, words=30, **details):
    [(name, paper)] = read([io.BytesIO(pdf(*pages, **details))], ReadOptions(context_words=words))
    assert name == "pdf"
    return paper


def refusal(data):
    [problem] = read([io.BytesIO(data)])
    assert isinstance(problem, Problem)
    return problem.cause


def simple(text=TEXT, **details):
    page = Page(**details).head().flow("Abstract", 12, "B").flow(ABSTRACT, 9)
    return page.flow(f"Keywords: {', '.join(KEYWORDS)}", 9).introduction(text)


def conference():
    column = {"width": 235}
    page = Page().head().flow("ABSTRACT", 11, "B", y=240).flow(ABSTRACT, **column)
    page.flow("Categories and Subject Descriptors", 11, "B").flow("H.3.1 [Storage]: Indexing")
    page.flow("Keywords", 11, "B").flow("; ".join(KEYWORDS), **column).introduction(**column)
    page.flow(f"Permission to make digital copies. {FILLER}", 7, y=690, **column)
    return [page.flow(FILLER * 6, x=320, y=240, **column)]


def drawn_row_by_row():
    [page] = conference()
    page.drawn.sort()
    return [page]


def run_in_labels():
    page = Page().head().flow(f"Abstract—{ABSTRACT}", 9, "B", width=230)
    page.flow(f"Index Terms—{', '.join(KEYWORDS)}.", 9, "B", width=230)
    page.flow("I. INTRODUCTION", x=130).flow(TEXT, width=235)
    return [page.flow(FILLER * 6, x=320, y=215, width=235)]


def masthead_and_side_box():
    page = Page().put(230, 60, "Roofing Science and Practice", 20)
    page.put(200, 85, "journal homepage: www.example.org", 8).flow("", y=130).head()
    page.flow("a r t i c l e  i n f o", y=270).flow("Article history:\nReceived 1 May 2020", 7)
    page.flow("\n".join(["Keywords:", *KEYWORDS]), 7).flow("a b s t r a c t", x=220, y=270)
    page.flow(f"{ABSTRACT}\n© 2020 Example Ltd. All rights reserved.", 8, x=220, width=330)
    return [page.introduction(y=400, width=235).flow(FILLER * 4, x=320, y=400, width=235)]


def dotted_keywords():
    page = Page().head().flow(f"Abstract {ABSTRACT}", width=235)
    page.flow(f"Keywords {' · '.join(KEYWORDS)}", width=180)
    return [page.introduction(width=235)]


def label_in_the_margin():
    page = Page().head().put(60, 240, "Abstract", 10, "B").flow(ABSTRACT, x=150, y=240, width=380)
    page.put(60, page.y, "Keywords", 10, "B").flow(", ".join(KEYWORDS), x=150)
    return [page.introduction()]


def unlabelled():
    page = Page().head().flow(ABSTRACT, 9, x=100, width=400)
    return [page.flow(f"Key words: {', '.join(KEYWORDS)}", 9, x=100).flow(TEXT)]


def cover():
    page = Page().flow("The Example University Research Archive", 24, "S").flow(TITLE, 12, "S")
    return page.flow(f"Downloaded from the archive under its terms of use. {FILLER}", 10, "S")


def manuscript():
    second = Page().flow("Abstract", 12, "B").flow(ABSTRACT, 12, leading=2)
    second.flow(f"Keywords: {', '.join(KEYWORDS)}", 12).flow("Introduction", 12, "B")
    second.flow(TEXT, 12, leading=2)
    for number, (y, *_) in enumerate(list(second.drawn), 1):
        second.put(25, y, str(number), 12)
    return [Page().head(), second]


LAYOUTS = {
    "one column": lambda: [simple()],
    "turned page": lambda: [simple(turned=True)],
    "conference": conference,
    "drawn row by row": drawn_row_by_row,
    "run-in labels": run_in_labels,
    "masthead and side box": masthead_and_side_box,
    "dotted keywords": dotted_keywords,
    "label in the margin": label_in_the_margin,
    "unlabelled": unlabelled,
    "cover": lambda: [cover(), simple()],
    "cover and unlabelled": lambda: [cover(), *unlabelled()],
    "title twice": lambda: [Page().head(), simple()],
    "manuscript": manuscript,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_the_same_paper_from_each_layout(layout):
    paper = paper_of(*LAYOUTS[layout](), words=3, title="draft-7.dvi")
    assert (paper.title, paper.abstract, paper.keyphrases) == (TITLE, ABSTRACT, KEYWORDS)
    [context] = paper.citing_contexts
    assert context.text.startswith("along the joints =-=[1, 2]-=-. Roofs of")
    assert (context.section or "").lower() == ("" if "unlabelled" in layout else "introduction")
    assert paper.id == paper.text_hash()


@pytest.mark.parametrize("heading", ["1 Introduction", "I. WHY MOSS MATTERS TO ROOFS", ""])
def test_the_first_paragraph_of_the_text_is_no_abstract(heading):
    paper = paper_of(Page().head().flow(heading, 10, "B").flow(TEXT).flow(FILLER * 4))
    assert (paper.title, paper.abstract, len(paper.citing_contexts)) == (TITLE, "", 1)


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Keyword-Based Search for Roofs", "Keywords are rare, and so are roofs."),
        ("Keywords For Roofs, Walls and Moss", "Keyword extraction, we find, is hard."),
        ("Abstract Shapes of Moss on Slate Roofs", "Email about moss is common."),
        ("Copyright and Pictures of Roofs", "Correspondence analysis sorts roofs."),
    ],
)
def test_words_that_are_also_labels_stay_in_the_text(title, opening):
    page = Page().flow(title, 18, "B").flow("A. Author", 12).flow("Abstract", 12, "B")
    paper = paper_of(page.flow(f"{opening} {ABSTRACT}").introduction(f"In UAV, as of 2020, {TEXT}"))
    assert (paper.title, paper.abstract, paper.keyphrases) == (title, f"{opening} {ABSTRACT}", ())
    assert len(paper.citing_contexts) == 1


def test_an_abstract_ends_before_text_that_has_no_heading():
    page = Page().head().flow(f"Abstract. {ABSTRACT}", x=110, width=380).flow(TEXT)
    assert paper_of(page).abstract == ABSTRACT


def test_a_structured_abstract_runs_past_a_side_bar_onto_the_next_page():
    column = {"x": 200, "width": 350}
    first = Page().flow(TITLE, 18, "B", **column).flow("Abstract", 14, "B", y=520, **column)
    first.flow("Background", 11, "B", **column).flow(ABSTRACT, **column)
    first.flow(f"Funding: none. {FILLER}", 8, "S", y=540, width=100)
    second = Page().flow("Conclusions", 11, "B", **column).flow(FILLER, **column)
    second.flow("Introduction", 14, "B", **column).flow(TEXT, **column)
    assert paper_of(first, second).abstract == f"Background {ABSTRACT} Conclusions {FILLER.strip()}"


def test_a_sentence_is_joined_across_everything_that_is_not_text():
    first = simple(f"{FILLER * 3}Lichens were counted [3] on the")
    first.flow(f"A footnote cites [90]. {FILLER}", 8, y=680)
    second = Page().flow(f"Table 1: A caption cites [91]. {FILLER}")
    for row in range(3):
        second.put(60, 160 + 12 * row, "Detector [92]").put(300, 160 + 12 * row, "0.91")
    second.flow(f"same roofs each year. {FILLER * 2}", y=230)
    second.flow("2 Field Work", 12, "B").flow(f"{FILLER}We used ladders [4]–[6] to check.")
    second.flow("References", 12, "B").flow(f"[1] An invented work on slate [93]. {FILLER}")
    for number, page in enumerate((first, second), 1):
        page.put(60, 50, f"{FILLER[:100]} [94]").put(300, 750, str(number))
    contexts = paper_of(first, second, words=3).citing_contexts
    assert [(context.text, context.section) for context in contexts] == [
        ("Lichens were counted =-=[3]-=- on the same", "Introduction"),
        ("We used ladders =-=[4]–[6]-=- to check.", "Field Work"),
    ]


def test_line_end_hyphens_follow_the_papers_own_spelling():
    lines = [
        "We study how a roof-top garden and the moss cush-",
        "ions on it change the climate of the whole roof-",
        "top, as seen by a detector that is entirely image-",
        "based, in the course of both the pre-",
        "and post-storm surveys of M¨uller^1^ Street.",
    ]
    page = Page().head().flow("Abstract", 12, "B").flow("\n".join(lines)).introduction()
    assert paper_of(page).abstract == (
        "We study how a roof-top garden and the moss cushions on it change the climate of the "
        "whole roof-top, as seen by a detector that is entirely image-based, in the course of "
        "both the pre- and post-storm surveys of Müller Street."
    )


def test_superscripts_cite_but_exponents_do_not():
    text = f"Moss grows^1^ on 10^3^ roofs of 40 m^2^ each.^2,3^ It is slow.^4-7^ {FILLER * 2}"
    assert [context.text for context in paper_of(simple(text), words=1).citing_contexts] == [
        "grows =-=1-=- on",
        "each. =-=2,3-=- It",
        "slow. =-=4-7-=- Roofs",
    ]


def test_a_drop_cap_stays_with_its_word():
    page = simple("").put(60, 512, "M", 28).put(86, 500, f"OSS spreads [1]. {FILLER[:88]}")
    page.put(86, 512, FILLER[:100]).flow(FILLER * 2, y=524)
    assert paper_of(page, words=2).citing_contexts[0].text.startswith("MOSS spreads =-=[1]-=-")


@pytest.mark.parametrize(
    ("note", "doi"),
    [
        ("https://doi.org/10.5555/Roof.2020.17", "10.5555/roof.2020.17"),
        ("Cite this as Roofs 4, https://doi.org/10.5555/\nroof.2020.17.", "10.5555/roof.2020.17"),
        ("doi:10.5555/roof.17.\nReceived 1 May 2020", "10.5555/roof.17"),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", None),
        ("An earlier version appeared as doi:10.5555/roof.3", None),
        ("Images: https://doi.org/10.5281/zenodo.1", None),
        ("doi:10.5555/roof.3 and doi:10.5555/roof.4", None),
    ],
)
def test_only_the_papers_own_doi_is_taken(note, doi):
    page = simple(f"{TEXT} It is in doi:10.5555/other.1 too.").flow(note, 8, y=700)
    paper = paper_of(page)
    assert (paper.doi, paper.id) == (doi, doi or paper.text_hash())


def test_the_arxiv_stamp_is_an_id_and_no_title():
    page = simple().put(35, 560, "arXiv:2001.00001v2  [cs.CV]  1 Jan 2020", 20, matrix="0 1 -1 0")
    paper = paper_of(page)
    assert (paper.title, paper.ids) == (TITLE, ("arxiv:2001.00001",))


@pytest.mark.parametrize(
    "pages",
    [
        [Page().picture()],
        [Page()],
        [Page().picture().put(60, 770, "Downloaded on 1 May 2020", 8) for _ in range(2)],
        [cover(), Page().picture(), Page().picture()],
    ],
)
def test_a_scan_is_called_a_scan(pages):
    cause = refusal(pdf(*pages))
    assert "scan" in cause
    assert "OCR" in cause


def test_a_scan_with_recognised_text_is_read():
    assert paper_of(simple().picture()).abstract == ABSTRACT


def test_a_text_layer_of_nonsense_is_refused():
    assert "not readable text" in refusal(pdf(Page().flow("!#$ %&'( )*+,a -./01 " * 60)))


def test_a_password_is_named():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<01><01>]"
    assert "password-protected" in refusal(pdf(simple(), trailer=lock))


@pytest.mark.parametrize("share", [0.01, 0.5, 0.8])
def test_a_file_cut_short_is_called_damaged(share):
    data = pdf(simple(), simple())
    assert "damaged" in refusal(data[: int(share * len(data))])


def test_damage_inside_a_page_is_not_read_as_a_shorter_page():
    data = pdf(simple())
    middle = data.index(b"endstream") - 200
    assert "damaged" in refusal(data[:middle] + bytes(20) + data[middle + 20 :])


def test_expansion_has_a_limit(monkeypatch):
    monkeypatch.setattr("citegraph.readers.formats.pdf.text_layer.streams.MAX_INFLATED_SIZE", 2**20)
    assert "limit of 1 MiB" in refusal(pdf(Page().put(60, 60, "a" * 2**20)))


def test_past_the_page_limit_the_paper_is_read_without_its_body():
    (_, paper), caveat = read([io.BytesIO(pdf(simple(), *[Page()] * MAX_PAGES))])
    assert (paper.title, paper.abstract, paper.body) == (TITLE, ABSTRACT, "")
    assert f"limit of {MAX_PAGES:,} pages" in caveat.cause


def test_a_compressed_pdf_is_known_by_its_content(tmp_path):
    (tmp_path / "download").write_bytes(gzip.compress(b"\r\n" + pdf(simple())))
    [(name, paper)] = read([tmp_path])
    assert (name, paper.title) == ("pdf", TITLE)


def test_threads_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        abstracts = set(pool.map(lambda _: paper_of(simple()).abstract, range(12)))
    assert abstracts == {ABSTRACT}


def test_pdfium_is_not_loaded_for_other_formats():
    code = "import sys, citegraph.readers.formats.pdf; sys.exit('pypdfium2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_ligatures_become_their_letters():
    page = Page().flow("Eﬃcient Classiﬁcation of Roofs", 18, "B").flow("Abstract", 12, "B")
    page.flow(f"We \uf001nd that \uf002at roofs diﬀer. {ABSTRACT}", 9)
    page.flow("Keywords: ﬁeld work, runoﬀ", 9).introduction(f"Water ﬂows [1] oﬀ. {FILLER * 3}")
    paper = paper_of(page, words=1)
    assert paper.title == "Efficient Classification of Roofs"
    assert paper.abstract == f"We find that flat roofs differ. {ABSTRACT}"
    assert paper.keyphrases == ("field work", "runoff")
    assert paper.citing_contexts[0].text == "flows =-=[1]-=- off."


def test_a_space_under_a_ligature_does_not_split_its_word():
    # In 20-point Times, "Moss " is 47.78 points wide and the ligature 11.12.
    page = Page().put(60, 110, "Moss ﬁ ", 20).put(118.9, 110, "elds oﬀ the Roof", 20)
    assert paper_of(page.introduction(y=200)).title == "Moss fields off the Roof"
