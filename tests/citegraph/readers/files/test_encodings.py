import codecs
import gzip
import io

import pytest

from citegraph.errors import OptionError
from citegraph.readers import Caveat, Problem, ReadOptions, read

POLISH = "Łąki i torfowiska są źródłem węgla, który gromadzi się w glebie"
RUSSIAN = "Мхи и лишайники северных болот и их роль в накоплении углерода"
FORMATS = {
    "text": "{}\n\nWe weigh moss.\n",
    "ris": "TY  - JOUR\nTI  - {}\nER  - \n",
    "table": 'Title,Year\n"{}",2020\n',
    "paper-lines": '{{"title": "{}"}}\n',
    "medline": "PMID- 1\nTI  - {}\n",
    "citeseerx": '<document id="10.1.1.1.1"><title>{}</title></document>',
    "citeseerx-tables": 'id,cluster,title,ncites\n10.1.1.1.1,5,"{}",0\n',
}


def outcome(data, **options):
    items = list(read([io.BytesIO(data)], ReadOptions(**options)))
    titles = [item.paper.title for item in items if not isinstance(item, Problem)]
    return titles, [item for item in items if isinstance(item, Problem)]


@pytest.mark.parametrize("form", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize(("title", "encoding"), [(POLISH, "cp1250"), (RUSSIAN, "cp1251")])
def test_a_code_page_is_guessed_and_the_guess_is_named(form, title, encoding):
    titles, [caveat] = outcome(form.format(title).encode(encoding))
    assert titles == [title]
    assert isinstance(caveat, Caveat)
    assert encoding in caveat.cause
    assert "`encoding`" in caveat.cause


@pytest.mark.parametrize("form", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_named_encoding_is_used_with_no_warning(form, pack):
    data = pack(form.format(RUSSIAN).encode("koi8-r"))
    assert outcome(data, encoding="KOI8_R") == ([RUSSIAN], [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_the_option(encoding):
    data = FORMATS["ris"].format(POLISH).encode(encoding)
    assert outcome(data, encoding="cp1251") == ([POLISH], [])


def test_utf8_that_is_read_as_a_code_page_gets_a_warning():
    _, [caveat] = outcome(FORMATS["paper-lines"].format("Café").encode(), encoding="cp1250")
    assert "looks like UTF-8" in caveat.cause


def test_a_declared_code_page_and_control_characters_need_no_guess():
    xml = '<?xml version="1.0" encoding="ISO-8859-2"?>' + FORMATS["citeseerx"].format(POLISH)
    assert outcome(xml.encode("iso8859-2")) == ([POLISH], [])
    assert outcome(FORMATS["ris"].format("Wet\x0cmoss\x02").encode()) == (["Wet moss"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_that_is_not_in_the_named_encoding_is_refused(encoding):
    titles, [problem] = outcome(FORMATS["ris"].format(POLISH).encode("cp1250"), encoding=encoding)
    assert not titles
    assert "`encoding`" in problem.cause


@pytest.mark.parametrize("name", ["klingon", "", "base64", "rot13", "unicode_escape", "a\0"])
def test_an_encoding_must_be_one_of_text(name):
    with pytest.raises(OptionError, match="`encoding`"):
        read([], ReadOptions(encoding=name))


CITIES = ("São Paulo", "Moss # roofs", "Kraków")
RECORDS = {
    "ris": ("", "TY  - JOUR\nTI  - {}\nER  - \n", ""),
    "bibtex": ("", "@article{{k,\ntitle = {{{}}}\n}}\n", ""),
    "endnote": ("", "%0 Journal Article\n%T {}\n\n", ""),
    "medline": ("", "PMID- 1\nTI  - {}\n\n", ""),
    "table": ("Title,Year\n", "{},2020\n", ""),
    "dspace": ("id,dc.title\n", "+,{}\n", ""),
    "paper-lines": ("", '{{"title": "{}"}}\n', ""),
    "citeseerx": ("", '<document id="10.1.1.1.1"><title>{}</title></document>\n', ""),
    "citeseerx-tables": ("id,cluster,title,ncites\n", "10.1.1.1.{1},{1},{0},0\n", ""),
}


@pytest.mark.parametrize("parts", RECORDS.values(), ids=RECORDS)
@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize("byte", [b"\xff", b"\xe9"])
def test_a_damaged_byte_stays_in_its_record(parts, start, encoding, byte):
    opening, form, closing = parts
    text = opening + "".join(map(form.format, CITIES, (1, 2, 3))) + closing
    titles, [caveat] = outcome(start + text.encode().replace(b"#", byte), encoding=encoding)
    assert titles == ["São Paulo", "Moss \ufffd roofs", "Kraków"]
    assert (type(caveat), caveat.line) == (Caveat, text[: text.index("#")].count("\n") + 1)


def test_damage_in_utf16_and_in_plain_prose():
    data = "São Paulo\n\nWe weigh # moss.\n".encode("utf-16").replace(b"#\0", b"\0\xd8")
    titles, [caveat] = outcome(gzip.compress(data))
    assert (titles, caveat.line) == (["São Paulo"], 3)


def test_a_replacement_character_that_the_file_spells_is_no_damage():
    assert outcome(FORMATS["ris"].format("Moss \ufffd").encode()) == (["Moss \ufffd"], [])


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Le CAFÉ’S prix à Genève était élevé", "cp1252"),  # É’ is valid UTF-8 by chance
        ("基于引文网络的关键词抽取方法研究", "gb18030"),
        ("引用ネットワークに基づくキーワード抽出", "cp932"),
    ],
)
def test_a_code_page_is_not_taken_for_damaged_utf8(title, encoding):
    assert outcome(FORMATS["ris"].format(title).encode(encoding))[0] == [title]
