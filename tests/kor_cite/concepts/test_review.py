import csv
import json
from pathlib import Path

import pytest

import kor_cite
from kor_cite.concepts.decisions import taught

TITLE = "Graph kernels for molecular toxicity"
ABSTRACT = "Graph kernels compare molecules. A support vector machine (SVM) predicts toxicity."
DECIDED = {"accept": "graph kernel", "reject": "SVM", "add": "cheminformatics"}


def assert_decided(result):
    marked = {one.phrase.lower(): one.decision for one in result if one.decision}
    assert marked == {"graph kernels": "accept", "cheminformatics": "add"}
    assert "support vector machine" not in result.phrases


@pytest.fixture
def reviewed(about):
    library = about((TITLE, ABSTRACT))
    assert "support vector machine" in library.extract("p0").phrases
    assert_decided(library.review("p0", **DECIDED))
    return library


def test_decisions_show_wherever_results_do(reviewed):
    for result in (reviewed.extract("p0"), *reviewed.saved_results(), *reviewed.extract_all()):
        assert_decided(result)
    assert [(hit.id, hit.decision) for hit in reviewed.search("cheminformatics")] == [("p0", "add")]
    assert reviewed.search("support vector machine") == []


def test_nothing_unseen_takes_a_rejected_phrases_place(about):
    library = about((TITLE, ABSTRACT))
    first, *others = library.extract("p0", top=3).phrases
    library.review("p0", reject=first)
    assert library.extract("p0", top=3).phrases == others


def test_an_added_phrase_is_found_in_the_text(about):
    [added] = about((TITLE, ABSTRACT)).review("p0", add="compare molecule").vouched()
    assert [ABSTRACT[one.start : one.end] for one in added.spans] == ["compare molecules"]


def test_undo_and_a_later_decision_take_the_earlier_back(reviewed):
    result = reviewed.review("p0", undo=["Cheminformatics", "graph kernels"], accept="SVMs")
    assert [one.phrase for one in result.vouched()] == ["support vector machine"]
    assert reviewed.search("cheminformatics") == []


def test_they_outlive_a_new_version_and_another_method(reviewed):
    reviewed.add([{"id": "p0", "title": TITLE, "abstract": ABSTRACT + " It is fast."}])
    assert reviewed.search("cheminformatics")[0].id == "p0"
    assert_decided(*reviewed.extract_all(save=True))
    assert "cheminformatics" in reviewed.extract("p0", method="kor").phrases


def test_they_outlive_a_merge_and_a_split(about):
    library = about()
    library.add(
        [
            {"id": "a", "title": TITLE, "abstract": ABSTRACT, "doi": "10.1234/x"},
            {"id": "b", "title": TITLE, "ids": ["pmid:7"]},
        ]
    )
    library.review("a", add="first")
    library.review("b", add="second")
    assert library.count() == 2
    library.add([{"id": "c", "title": TITLE, "doi": "10.1234/x", "ids": ["pmid:7"]}])
    [paper] = library.papers()
    assert {one.phrase for one in paper.decisions} == {"first", "second"}
    library.split(paper.id)
    assert [len(library.decisions(name)) for name in "abc"] == [1, 1, 0]


def test_they_outlive_an_edit_of_a_file_with_no_ids(about, tmp_path):
    library, path = about(), tmp_path / "export.csv"
    path.write_text(f"Title,Abstract\n{TITLE},{ABSTRACT}\n")
    library.ingest(path)
    library.review(library.listing()[0].id, **DECIDED)
    path.write_text(f"Title,Abstract\n{TITLE},{ABSTRACT.replace('compare', 'compares')}\n")
    library.ingest(path)
    assert_decided(*library.extract_all())


def test_they_travel_with_export_and_an_old_export_revives_none(reviewed, tmp_path):
    reviewed.review_everywhere(reject="toxicity")
    lines = json.loads(json.dumps(list(reviewed.export())))
    with kor_cite.Library(tmp_path / "other.db") as other:
        other.add(lines)
        assert other.extract("p0") == reviewed.extract("p0")
        assert list(other.export()) == lines
    reviewed.review("p0", undo="cheminformatics")
    reviewed.review_everywhere(undo="toxicity")
    assert reviewed.add(lines).unchanged == 1
    assert (len(reviewed.decisions("p0")), reviewed.decisions()) == (2, [])


def test_a_paper_may_keep_what_the_store_rejects(about):
    library = about((TITLE, ABSTRACT), ("Graph kernels", "Graph kernels are fast."))
    library.review_everywhere(reject="graph kernel")
    library.review("p1", accept="graph kernels")
    assert [hit.id for hit in library.search("graph kernels")] == ["p1"]


def test_training_and_neighbours_learn_from_them_but_evaluate_does_not(library):
    before = library.evaluate(gold="all").scores
    for paper in library.papers():
        library.review(paper.id, add=[*paper.keyphrases[1:], "zymurgy"], reject=paper.keyphrases[0])
    assert library.evaluate(gold="all").scores == before
    paper = library.get("example-1")
    assert taught(paper).keyphrases == (*paper.keyphrases[1:], "zymurgy")
    assert "zymurgy" in library.source.index().profiles[0].spellings
    assert (
        library.train(method="kea", cv=0).to_bytes()
        != kor_cite.train(library.papers(), method="kea", cv=0).to_bytes()
    )


def test_one_phrase_cannot_be_both_accepted_and_rejected(library):
    with pytest.raises(kor_cite.OptionError, match="both"):
        library.review("example-1", accept="kernels", reject="Kernel")


def edit_sheet(change):
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(change(rows))


def test_a_sheet_is_read_back_and_a_cleared_cell_undoes(about, db, run):
    library = about((TITLE, ABSTRACT))
    run("review", "--output", "sheet.csv", "--db", db)
    words = {"graph kernels": "Yes", "support vector machine": "reject"}
    added = ["p0", "", "cheminformatics", "", "", "", ""]
    edit_sheet(
        lambda rows: [
            *([*one[:3], words.get(one[2].lower(), one[3]), *one[4:]] for one in rows),
            added,
        ]
    )
    assert run("review", "--sheet", "sheet.csv", "--db", db).stdout == "3 decisions recorded.\n"
    assert_decided(library.extract("p0"))
    run("review", "--output", "sheet.csv", "--db", db)
    edit_sheet(lambda rows: [rows[0], *([*one[:3], "", *one[4:]] for one in rows[1:])])
    run("review", "--sheet", "sheet.csv", "--db", db)
    assert library.decisions("p0") == []


def test_a_faulty_sheet_changes_nothing(about, db, run):
    library = about((TITLE, ABSTRACT))
    Path("sheet.csv").write_text("id,phrase,decision\np0,toxicity,accept\np9,toxicity,accept\n")
    assert "line 3" in run("review", "--sheet", "sheet.csv", "--db", db, code=1).stderr
    assert library.decisions("p0") == []


def test_the_command_marks_decisions_and_warns_of_a_mistyped_phrase(run, example_file):
    run("ingest", example_file)
    done = run("review", "example-1", "--add", "zymurgy", "--reject", "toxcity")
    assert "zymurgy  [absent]  [added by a person]" in done.stdout
    assert "'toxcity' is not in the list" in done.stderr
    run("review", "--accept", "kernels", code=2)
