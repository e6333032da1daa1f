import io

import pytest
from lxml import etree

from citegraph.readers.files import xml_records
from tests.citegraph.readers.reading import read


def document(title, number=1):
    return f'<document id="10.1.1.1.{number}"><title>{title}</title></document>\n'


def outcomes(content):
    """Each paper's title, or each problem's line and cause."""
    data = content if isinstance(content, bytes) else content.encode()
    return [
        item[1].title if isinstance(item, tuple) else (item.line, item.cause)
        for item in read([io.BytesIO(data)])
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("declared", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_a_file_saved_again_reads_the_same_whatever_it_declares(encoding, declared):
    text = f'\r\n<?xml version="1.0" encoding="{declared}"?>\r\n' + document("Café “moss”")
    assert outcomes(text.encode(encoding)) == ["Café “moss”"]


def test_a_declared_code_page_is_believed():
    text = '<?xml version="1.0" encoding="ISO-8859-2"?>' + document("Łąka moss")
    assert outcomes(text.encode("iso8859-2")) == ["Łąka moss"]


def test_entities_need_no_dtd():
    doctype = '<!DOCTYPE document SYSTEM "absent.dtd" [<!ENTITY plant "moss">]>'
    assert outcomes(doctype + document("&alpha;&nbsp;&plant; &LT; 3")) == ["α moss < 3"]


def test_control_characters_from_a_pdf_are_spaces():
    assert outcomes(document("a\x0cb&#2;c")) == ["a b c"]


def test_an_external_entity_or_dtd_is_never_loaded(tmp_path):
    (tmp_path / "text").write_text("private")
    (tmp_path / "own.dtd").write_text('<!ENTITY x "private">')
    for doctype in (
        f'<!DOCTYPE document [<!ENTITY x SYSTEM "{(tmp_path / "text").as_uri()}">]>',
        f'<!DOCTYPE document SYSTEM "{(tmp_path / "own.dtd").as_uri()}">',
    ):
        [(_, cause)] = outcomes(doctype + document("&x;"))
        assert "&x;" in cause
        assert "never loaded" in cause


def test_an_entity_bomb_is_refused():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    [(_, cause)] = outcomes(f'<!DOCTYPE document [<!ENTITY e0 "ha">{levels}]>' + document("&e12;"))
    assert "&e12;" in cause


def test_deep_nesting_is_refused():
    assert outcomes(document("<i>" * 5000 + "x" + "</i>" * 5000)) == [
        (1, "elements are nested more than 256 deep")
    ]
    assert outcomes(document("<i>" * 250 + "x" + "</i>" * 250)) == ["x"]


def test_an_oversize_record_is_refused(monkeypatch):
    monkeypatch.setattr(xml_records, "MAX_RECORD_SIZE", 2**21)
    [(_, cause)] = outcomes(document("<i>moss</i>" * 300_000))
    assert "larger than" in cause


def test_a_broken_record_costs_only_itself():
    broken = document("A\nR & D") + '<document id="10.1.1.1.9"><title>Cut\n'
    assert outcomes(f"<documents>\n{document('One')}{broken}{document('Two')}</documents>") == [
        "One",
        (4, "not well-formed XML: an & must be written &amp;"),
        (5, "this <document> is cut short: it has no closing tag"),
        "Two",
    ]


def incrementally(text, **options):
    parser = etree.XMLPullParser(tag="document", **options)
    parser.feed(text)
    parser.close()
    return [element for _, element in parser.read_events()]


def test_lxml_s_incremental_parser_cannot_keep_that_recovery():
    """Why the module cuts records out itself. If this fails, lxml may be able to take over."""
    ampersand = f"<documents>{document('R &D moss')}{document('Two')}</documents>"
    unclosed = f"<documents><document><title>Cut{document('Two')}</documents>"
    assert outcomes(ampersand)[1:] == outcomes(unclosed)[1:] == ["Two"]

    strict = etree.XMLPullParser(tag="document")
    with pytest.raises(etree.XMLSyntaxError):
        strict.feed(ampersand + " " * 100 + ";")
    assert list(strict.read_events()) == []

    assert incrementally(ampersand, recover=True)[0].findtext("title") == "R  moss"
    swallowed = incrementally(unclosed, recover=True)[0]
    assert (swallowed.findtext("title"), swallowed.getparent().tag) == ("Two", "title")


def test_a_file_cut_between_records_is_reported():
    assert outcomes("<documents>" + document("One")) == [
        "One",
        (2, "it is cut short: <documents> has no closing tag"),
    ]


@pytest.mark.parametrize("chunk_size", [1, 7, 2**20])
def test_joined_files_comments_and_cdata_at_any_chunk_size(monkeypatch, chunk_size):
    monkeypatch.setattr(xml_records, "_CHUNK_SIZE", chunk_size)
    hidden = "<?xml version='1.0'?><!-- <document> -->" + document("B<!-- </document> -->")
    quoted = document("C").replace("<title>", "<x><![CDATA[</document>]]></x><title>")
    assert outcomes(document("A") + hidden + quoted) == ["A", "B", "C"]
