import pytest

from tests.citegraph.readers.reading import papers_of, records


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"error": "No such paper"}', "No such paper"),
        ('{"message": "Slow down", "code": "429"}', "Slow down"),
        ('{\n "errCode": 404,\n "errMsg": "No query"\n}', "No query"),
        ('{"status": "failed", "message": [{"message": "Bad cursor"}]}', "Bad cursor"),
        ('{"header": {}, "esearchresult": {"ERROR": "Empty term"}}', "Empty term"),
        ("<eFetchResult><ERROR>No ids</ERROR></eFetchResult>", "No ids"),
        ('<pmc-articleset><error id="7">Not open</error></pmc-articleset>', "Not open"),
        ("<errorBean><errCode>404</errCode><errMsg>No query</errMsg></errorBean>", "No query"),
        ("<!DOCTYPE html><html><head><title>502 Bad Gateway</title></head></html>", "502"),
        ("<html><title>Page not found | Moss Press</title></html>", "not found"),
        ("Resource not found.", "not found"),
        ("HTTP/1.1 429 Too Many Requests\nRetry-After: 5\n", "429"),
    ],
)
def test_an_error_is_named_and_quoted(text, words):
    (problem,) = records(text)
    assert "error message" in problem.cause
    assert words in problem.cause


def test_an_error_among_paper_lines_costs_only_its_line():
    problem, (_, paper) = records('{"error": "Slow down"}\n{"title": "Moss", "error": "none"}\n')
    assert ("error message" in problem.cause, problem.line, paper.title) == (True, 1, "Moss")


def test_a_paper_about_errors_is_a_paper():
    (paper,) = papers_of("text", "404 Not Found\n\nWe count the dead links in papers.")
    assert paper.title == "404 Not Found"
