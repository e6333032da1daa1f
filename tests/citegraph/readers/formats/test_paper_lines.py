import io
import json

import pytest

from citegraph.readers import Problem, ReadOptions
from citegraph.readers.base import Source
from citegraph.readers.files import json_values
from tests.citegraph.readers.reading import read

LINES = [{"id": f"p{n}", "title": f"Café “{n}”", "year": 2000 + n} for n in range(3)]
TEXTS = [json.dumps(line, ensure_ascii=False) for line in LINES]


def run(data, **options):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    items = list(read([stream], ReadOptions(**options)))
    problems = [(item.line, item.cause) for item in items if isinstance(item, Problem)]
    return [item[1].title for item in items if not isinstance(item, Problem)], problems


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "\r\n\r\n".join(TEXTS),
        "[" + ", ".join(TEXTS) + "]",
        "[" + ",\n".join(TEXTS) + "\n]\n",
        f"[{TEXTS[0]}]\n[{TEXTS[1]}, {TEXTS[2]}]",
        json.dumps(LINES, indent=2, ensure_ascii=False),
        "\n".join(json.dumps(line, indent=0, ensure_ascii=False) for line in LINES),
        "// exported\n" + "\n".join(TEXTS),
        "```json\n" + json.dumps(LINES, indent=2, ensure_ascii=False) + "\n```",
    ],
    ids=["lines", "array", "item a line", "two arrays", "indented", "objects", "comment", "fence"],
)
def test_every_layout_and_encoding_gives_the_same_papers(text, encoding):
    assert run(text.encode(encoding)) == (["Café “0”", "Café “1”", "Café “2”"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["€5", "a½", "Café", "§ ¶ † ‡ • " * 50, "# coding: latin-1\né", "x\x1b±"]
)
def test_text_that_looks_unnatural_is_still_decoded_as_it_was_saved(text, encoding):
    with Source("file", lambda: io.BytesIO(text.encode(encoding))).text() as stream:
        assert stream.read() == text


def test_utf8_cut_inside_a_character_is_not_taken_for_windows_1252():
    data = "\n".join(TEXTS).encode()
    titles, problems = run(data[: data.rindex("”".encode()) + 1])
    assert titles == ["Café “0”", "Café “1”"]
    assert [line for line, _ in problems] == [3, 3]


def test_utf16_needs_no_byte_order_mark():
    assert run(TEXTS[0].encode("utf-16-le")) == (["Café “0”"], [])


def test_a_placeholder_is_no_abstract_and_joins_no_papers():
    lines = [
        {"title": "Book  review", "abstract": "No abstract available.", "year": year}
        for year in (1990, 1992)
    ]
    first, second = (paper for _, paper in read([io.BytesIO(json.dumps(lines).encode())]))
    assert (first.title, first.abstract) == ("Book  review", "")
    assert first.id != second.id
    assert run('{"abstract": "N/A"}')[1] == [
        (1, 'a paper needs a "title", an "abstract" or a "body"')
    ]


def test_broken_lines_are_reported_and_good_ones_come_through():
    lines = ['{"title": "cut', TEXTS[0], "{'title': 'x'}", "", '{"id": "e"}', "[1]", TEXTS[1]]
    titles, problems = run("\n".join(lines))
    assert titles == ["Café “0”", "Café “1”"]
    assert [line for line, _ in problems] == [1, 3, 5, 6]
    assert problems[0][1] == "not valid JSON (it is cut short)"
    assert "double quotes" in problems[1][1]


def test_a_broken_item_of_an_indented_array_is_skipped():
    text = json.dumps(LINES, indent=2, ensure_ascii=False).replace('"p1",', '"p1"')
    titles, [(line, cause)] = run(text)
    assert titles == ["Café “0”", "Café “2”"]
    assert line == 9
    assert "','" in cause


def test_an_array_that_is_cut_short_says_so():
    assert run(f"[{TEXTS[0]},\n") == (["Café “0”"], [(2, "the JSON array is cut short")])


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 64])
def test_values_may_straddle_chunks(chunk, monkeypatch):
    monkeypatch.setattr(json_values, "_CHUNK_SIZE", chunk)
    values = [{"a": "😀 é \\", "b": [True, None, -1.5e10]}, 123456, "text", {"c": {}}] * 3
    source = Source("file", lambda: io.BytesIO(json.dumps(values, indent=1).encode()))
    assert [value for _, value in json_values.json_values(source)] == values


@pytest.mark.parametrize("layout", ["{}\n{}\n{}", "[\n {},\n {},\n {}\n]"])
@pytest.mark.parametrize(
    ("value", "cause"),
    [('"' + "x" * 300_000 + '"', "larger than the limit"), ("[" * 100_000, "nested too deeply")],
    ids=["large", "deep"],
)
def test_a_record_beyond_a_limit_is_skipped(layout, value, cause, monkeypatch):
    monkeypatch.setattr(json_values, "MAX_RECORD_SIZE", 200_000)
    titles, [(_, found)] = run(layout.format(TEXTS[0], f'{{"title": {value}}}', TEXTS[1]))
    assert titles == ["Café “0”", "Café “1”"]
    assert cause in found


@pytest.mark.parametrize(
    "extra",
    [
        {"paper_id": "1", "body_text": "full text"},
        {"corpusid": 1},
        {"id": "p", "corpusid": 1, "externalids": {}},
        {"paperId": "a" * 40, "keyphrases": []},
        {"paperId": "a" * 40, "keywords": ["x"]},
        {"data": []},
    ],
)
def test_a_paper_line_with_keys_of_other_formats_stays_a_paper_line(extra):
    stream = io.BytesIO(json.dumps({"title": "T"} | extra).encode())
    assert [name for name, _ in read([stream])] == ["paper-lines"]
