"""Runs the `sh` and `python` blocks of the docs, page by page."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import kor_cite
from cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def users_files(run, examples):
    shutil.copytree(ROOT / "examples", "examples")
    paper = examples[0]
    Path("articles").mkdir()
    Path("articles/one.xml").write_text(
        f"<article><front><article-meta><title-group><article-title>{paper.title}</article-title>"
        f"</title-group><abstract><p>{paper.abstract}</p></abstract></article-meta></front></article>"
    )
    Path("scopus.csv").write_text(f'Title,Year,Abstract\n{paper.title},2017,"{paper.abstract}"\n')
    Path("pdfs").mkdir()
    page = Figure(figsize=(8.3, 11.7))
    page.text(0.1, 0.9, examples[1].title, size=16)
    page.text(0.1, 0.85, "Abstract", size=11, weight="bold")
    page.text(0.1, 0.83, examples[1].abstract.replace(". ", ".\n"), size=7, va="top")
    page.savefig("pdfs/one.pdf")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, run, users_files, monkeypatch, capsys):
    names, printed = {}, ""
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, names)
            printed += capsys.readouterr().out
        for line in code.splitlines():
            if line.startswith("kor-cite "):
                printed += run(*shlex.split(line, comments=True)[1:]).output
    assert printed


def test_the_readme_shows_what_its_example_prints(run, example_file):
    run("ingest", example_file)
    assert run("extract", "--paper-id", "example-1", "--top", 5).stdout in PAGES[0].read_text()


def test_every_command_method_and_format_is_documented():
    from citegraph.readers import FORMATS

    def page(name):
        return (ROOT / "docs" / name).read_text()

    headings = re.findall(
        r"\w+", " ".join(re.findall("^## (.*)", page("commands.md"), re.MULTILINE))
    )
    assert {command.name for command in app.registered_commands} <= set(headings)
    assert [name for name in kor_cite.METHODS if f"`{name}`" not in page("methods.md")] == []
    assert [name for name in FORMATS if f"`{name}`" not in page("formats.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_guide_draws_the_real_arrays(analysed):
    from kor.candidates import ceke_candidates
    from kor.text.words import Gap

    analysis = analysed("", title="Graph kernels for low-rank graphs")
    owners = {"analysis": analysis, "candidates": ceke_candidates(analysis)}
    guide = (ROOT / "docs" / "architecture.md").read_text()
    rows = re.findall(r"^(analysis|candidates)\.(\w+)  +(.*)", guide, re.MULTILINE)
    assert len(rows) == 13
    for owner, name, cells in rows:
        drawn = [int(cell) if cell.isdigit() else Gap[cell] for cell in cells.split()]
        assert getattr(owners[owner], name).tolist() == drawn, name
