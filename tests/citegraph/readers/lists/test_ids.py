import openpyxl
import pytest

from citegraph.readers.base import Caveat
from citegraph.readers.lists.ids import listed_ids

SICI = "10.1002/(sici)1097-4571(199601)47:1<23::aid-asi3>3.0.co;2-#"
BOTH = ["doi:10.1234/a", "doi:10.1234/b,c"]


@pytest.mark.parametrize(
    ("pasted", "key"),
    [
        ("DOI: 10.1234/ABC.", "doi:10.1234/abc"),
        ("https://doi.org/10.1234%2Fabc", "doi:10.1234/abc"),
        ("https://publisher.example/doi/10.1234/abc/full?from=mail", "doi:10.1234/abc"),
        (SICI.upper(), f"doi:{SICI}"),
        (f"https://doi.org/{SICI}", f"doi:{SICI}"),
        ("“10.1234/a\u2013b”\u200b", "doi:10.1234/a-b"),
        ("https://doi.org/10.1234/abc?via%3Dihub", "doi:10.1234/abc"),
        (
            "https://www.biorxiv.org/content/10.1101/2020.01.01.12v2.full",
            "doi:10.1101/2020.01.01.12",
        ),
        ("10.1234/S01(20)3-5,Moss,2020", "doi:10.1234/s01(20)3-5"),
        ("PMID 123", "pmid:123"),
        ("https://pubmed.ncbi.nlm.nih.gov/123/", "pmid:123"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC77/", "pmcid:77"),
        ("pmc77", "pmcid:77"),
        ("arXiv:2101.00010v3", "arxiv:2101.00010"),
        ("https://arxiv.org/pdf/hep-th/9901001v2.pdf", "arxiv:hep-th/9901001"),
        ("10.48550/arXiv.2101.00010", "arxiv:2101.00010"),
    ],
)
def test_ids_as_people_paste_them(pasted, key):
    assert list(listed_ids([pasted])) == [key]


@pytest.mark.parametrize(
    "content",
    [
        "10.1234/a\n\n# later\n10.1234/b,c\n",
        "DOI\r\n10.1234/a\r\n10.1234/b,c\r\n",
        "10.1234/a, 10.1234/b,c",
        "10.1234/a;10.1234/b,c",
        "My reading list\n1. Moss (2001) 12, 345. doi:10.1234/a.\n2. Owls. https://doi.org/10.1234/b,c",
        'Row,Title,DOI,References\n1,Moss,10.1234/a,10.9999/x\n2,Owls,"10.1234/b,c",10.9999/y\n',
        'Paper DOI,Title,Cited DOI\n10.1234/a,A,10.9999/x\n"10.1234/b,c",B,10.9999/y\n',
        "Exported today\nid;doi\n1;10.1234/a\n;\n2;10.1234/b,c\n",
        '1,10.1234/a,2001\n2,"10.1234/b,c",2002\n',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "ids.csv").write_text(content)
    assert [item for item in listed_ids([path]) if not isinstance(item, Caveat)] == BOTH


def test_one_label_serves_a_list_of_pmids():
    assert list(listed_ids(["PMID: 12, 34567890"])) == ["pmid:12", "pmid:34567890"]


@pytest.mark.parametrize("header", [[], [["Title", "PMID", "DOI"]]])
def test_a_workbook(tmp_path, header):
    book = openpyxl.Workbook()
    for row in [*header, ["Moss", 5, "10.1234/a"], [None, 12345678]]:
        book.active.append(row)
    book.save(tmp_path / "ids.xlsx")
    assert list(listed_ids([tmp_path / "ids.xlsx"])) == ["doi:10.1234/a", "pmid:12345678"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,title\n1,Moss\n", "head a column of PMIDs"),
        ("ID\n1\n", "written PMID:1"),
        ("2101.0001\n", "not a DOI"),
        ("PMID\n1.23E+07\n", "not a DOI"),
        ("TY  - JOUR\nDO  - 10.1234/a\nER  - \n", "ingest it"),
        ("", "no ids"),
    ],
)
def test_doubt_is_named(tmp_path, content, cause):
    (path := tmp_path / "ids.txt").write_text(content)
    [problem] = listed_ids([path])
    assert cause in problem.cause
