"""The three services on loopback, over an invented literature, with faults on demand.

Paper `n` has the DOI 10.5555/n and the PMID 1000 + n, and cites papers n + 1 and 9000. Semantic
Scholar withholds every fifth abstract and every seventh bibliography; Europe PMC has the even
papers, and the full text of every fourth.
"""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.kor_cite.fetching import search_rules
from tests.kor_cite.fetching.search_rules import BadRequest

ODD_DOI = '10.5555/(sici)1:2<3::aid-x>3.0.co;2-#|a,b"c&d'
SIZE = 600


def doi(number):
    return ODD_DOI if number == 13 else f"10.5555/{number}"


def title(number):
    return f"Moss cushions on slate roofs in valley {number}"


def abstract(number):
    return f"Moss cushions retain rainwater. We weighed them on slate roofs at site {number}."


def numbered(name):
    name = re.sub("(?i)^(doi:|https://doi.org/)", "", name)
    if name.lower() == ODD_DOI:
        return 13
    for pattern, shift in (
        (r"10\.5555/(\d+)", 0),
        (r"(?:pmid:)(\d+)", 1000),
        (r"(?:pmcid:(?:pmc)?|PMC|W|arxiv:2101\.|10\.48550/arxiv\.2101\.)(\d+)", 0),
    ):
        if match := re.fullmatch(pattern, name, re.I):
            number = int(match[1]) - shift
            return number if 0 < number <= SIZE else None
    return None


class Request(NamedTuple):
    service: str
    path: str
    query: dict
    headers: dict
    body: object
    time: float


class StandIn(ThreadingHTTPServer):
    """`fault(request)` may give a status, headers and body, or a function that answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.fault = [], lambda request: None
        self.citations, self.full_texts, self.searchable = {}, {}, SIZE
        self.overcount = 0  # by how much Semantic Scholar's estimate of a total is too high
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def asked(self, service, part=""):
        return [
            request
            for request in self.requests
            if request.service == service and part in request.path
        ]

    def _hits(self, matches):
        numbers = range(1, self.searchable + 1)
        return [number for number in numbers if matches(f"{title(number)} {abstract(number)}")]

    def s2(self, request):
        query, path = request.query, request.path
        if path == "/paper/batch":
            assert len(request.body["ids"]) <= 500
            return [(n := numbered(name)) and self._s2_paper(n) for name in request.body["ids"]]
        if path == "/paper/search/bulk":
            hits = self._hits(search_rules.semantic_scholar_bulk(query["query"]))
            start = int(query.get("token", 0))
            token = str(start + 1000) if hits[start + 1000 :] else None
            return {"token": token, "data": list(map(self._s2_paper, hits[start : start + 1000]))}
        offset, limit = int(query["offset"]), int(query["limit"])
        if path == "/paper/search":
            return self._s2_ranked(query["query"], offset, limit)
        _, _, handle, kind = path.split("/")
        number = int(handle, 16)
        if kind == "references" and number % 7 == 0:
            return {"data": None, "citingPaperInfo": {}}
        items = self._s2_links(number, kind)
        if offset + limit >= 10_000:
            return 400, {}, {"error": "offset + limit must be < 10000"}
        following = {"next": offset + limit} if offset + limit < len(items) else {}
        return {"offset": offset, **following, "data": items[offset : offset + limit]}

    def _s2_ranked(self, query, offset, limit):
        if limit > 100 or offset + limit >= 1000:
            raise BadRequest("Relevance search offset + limit must be < 1000")
        hits = self._hits(search_rules.semantic_scholar_ranked(query))
        if not hits:
            return {"total": 0, "offset": 0}
        if offset >= len(hits):
            raise BadRequest("Requested data for this limit and/or offset is not available")
        page = list(map(self._s2_paper, hits[offset : offset + limit]))
        # It gives a next offset even where asking for that would fail.
        total = len(hits) + self.overcount
        return {"total": total, "offset": offset, "next": offset + limit, "data": page}

    def _s2_paper(self, number):
        return {
            "paperId": f"{number:040x}",
            "externalIds": {"DOI": doi(number).upper(), "CorpusId": number},
            "title": title(number),
            "abstract": abstract(number) if number % 5 else None,
            "year": 2000 + number % 20,
            "venue": "",
            "authors": [{"authorId": None, "name": "A. Author"}],
            "citationCount": len(self.citations.get(number, "ab")),
            "referenceCount": 2,
        }

    def _s2_links(self, number, kind):
        if kind == "references":
            unknown = {"paperId": None, "externalIds": None, "title": "A handbook", "year": None}
            return [
                {
                    "contexts": [f"Slate roofs weather slowly ({number})."],
                    "citedPaper": self._s2_paper(number + 1),
                },
                {"contexts": None, "citedPaper": unknown},
            ]
        passages = self.citations.get(number, [[f"Moss cushions cool roofs ({number})."], []])
        return [
            {
                "contexts": contexts,
                "citingPaper": {
                    "title": f"Green roofs {at}",
                    "year": 2024,
                    "externalIds": {"DOI": f"10.7777/{at}"},
                },
            }
            for at, contexts in enumerate(passages)
        ]

    def openalex(self, request):
        if request.path != "/works":
            number = numbered(request.path.removeprefix("/works/"))
            return self._work(number) if number else (404, {}, "Not Found")
        if len(request.path + urlencode(request.query)) > 4094:
            raise BadRequest("Request URL too long")
        [name] = request.query.keys() & {"filter", "search", "search.exact"}
        values = request.query[name]
        if name == "filter":
            assert "," not in values  # which would start another filter
            name, _, values = values.partition(":")
        if re.fullmatch(r"((title|abstract|title_and_abstract)\.)?search(\.exact)?", name):
            numbers = self._hits(search_rules.openalex(values, is_exact=name.endswith("exact")))
        else:
            numbers = list(filter(None, map(numbered, values.split("|"))))
            assert values.count("|") < 100
            numbers = {
                "doi": numbers,
                "cites": [9001, 9002],
                "cited_by": [9000, *(number + 1 for number in numbers)],
            }[name]
        start, size = int(request.query["cursor"].replace("*", "0")), int(request.query["per_page"])
        page = list(map(self._work, numbers[start : start + size]))
        meta = {"count": len(numbers), "next_cursor": str(start + size) if page else None}
        return {"meta": meta, "results": page}

    def _work(self, number):
        index = {}
        for place, word in enumerate(abstract(number).split()):
            index.setdefault(word, []).append(place)
        return {
            "id": f"https://openalex.org/W{number}",
            "doi": f"https://doi.org/{doi(number)}",
            "ids": {
                "pmid": f"https://pubmed.ncbi.nlm.nih.gov/{1000 + number}",
                "pmcid": f"https://www.ncbi.nlm.nih.gov/pmc/articles/{number}",
            },
            "title": title(number),
            "publication_year": 2000 + number % 20,
            "primary_location": {"source": None},
            "abstract_inverted_index": index,
            "keywords": [{"display_name": "Machine label"}],
            "referenced_works": [f"https://openalex.org/W{cited}" for cited in (number + 1, 9000)],
            "cited_by_count": 2,
        }

    def epmc(self, request):
        if request.path != "/search":
            number = numbered(request.path.split("/")[1])
            return 200, {}, self.full_texts.get(number) or ARTICLE.format(title=title(number))
        query = request.query["query"]
        names = [
            re.sub(r"\\(.)", r"\1", escaped)
            for escaped in re.findall(r'DOI:"((?:\\.|[^"])*)"', query)
        ]
        names += [f"pmid:{pmid}" for pmid in re.findall(r"EXT_ID:(\d+)", query)]
        names += re.findall(r"PMC\d+", query)
        if names:
            numbers = [numbered(name) for name in names]
        else:
            numbers = self._hits(search_rules.europe_pmc(query))[:10]
        results = [
            {
                "id": str(1000 + number),
                "source": "MED",
                "doi": doi(number),
                "pmcid": f"PMC{number}",
                "title": f"{title(number)}.",
                "abstractText": f"<h4>Background</h4>{abstract(number)}",
                "keywordList": {"keyword": ["Bryophytes", None]},
                "isOpenAccess": "N" if number % 4 else "Y",
            }
            for number in numbers
            if number and number % 2 == 0
        ]
        # The cursor repeats at the end, as the real one does.
        return {
            "hitCount": len(results),
            "nextCursorMark": "end",
            "resultList": {"result": results},
        }


ARTICLE = """<article><front><article-meta><title-group><article-title>{title}</article-title>
</title-group></article-meta></front><body><p>Bryophytes colonise slate
<xref ref-type="bibr" rid="r1">1</xref>.</p></body><back><ref-list><ref id="r1"><element-citation>
<article-title>A handbook</article-title></element-citation></ref></ref-list></back></article>"""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        address, size = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        _, service, path = address.path.split("/", 2)
        body = json.loads(self.rfile.read(size)) if size else None
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(
            service,
            f"/{unquote(path)}",
            dict(parse_qsl(address.query)),
            headers,
            body,
            time.monotonic(),
        )
        self.server.requests.append(request)
        try:
            answer = self.server.fault(request) or getattr(self.server, service)(request)
        except BadRequest as error:
            answer = 400, {}, {"error": str(error)}
        with suppress(OSError):
            if callable(answer):
                answer(self)
                self.close_connection = True
            else:
                self.send(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    def do_POST(self):
        self.do_GET()

    def send(self, status, headers, body):
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        content = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
