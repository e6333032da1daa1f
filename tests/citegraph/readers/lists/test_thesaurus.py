import pytest

from citegraph.errors import InputError
from citegraph.readers.lists.thesaurus import read_thesaurus


@pytest.mark.parametrize(
    "content",
    [
        "label\treplace by\nNA\tsodium\nnull\t\nresult\nna\tSodium",
        'Our thesaurus\n\n"Label","Replace By"\nNA,sodium\nnull\nresult\n',
        "```\nlabel,replace by\nNA,sodium\0\nnull\nresult\n```\n",
        "note;REPLACE_BY;LABEL\nwhy;sodium;NA\n;;\n;;null\n;;result\n",
        [["Ours"], ["replace by", "label"], ["sodium", "NA"], [None, "null"], ["", "result"]],
    ],
)
def test_a_thesaurus_as_people_save_it(upload, content):
    assert read_thesaurus(upload(content)) == [("NA", "sodium"), ("null", None), ("result", None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("nets\tnetworks\n", '"label" and "replace by"'),
        ("", '"label" and "replace by"'),
        ("label\treplace by\nnets\tnetworks\n\nNets\n", "line 4: .*ignored here.* line 2"),
        ("label\treplace by\n\tnetworks\n", "line 2: .*no label"),
        ("label,replace by\npain, acute,pain\n", "line 2: 3 cells"),
        ('label\treplace by\n"a\tb\nc\td"\n', "line 2: a quotation mark"),
        ('label,replace by\n"a,b\nc,d"\n', "line 2: a quotation mark"),
        ("label,replace by,label\na,b,c\n", "line 1: two columns"),
    ],
)
def test_refusals(upload, content, cause):
    with pytest.raises(InputError, match=f"^upload.*{cause}"):
        read_thesaurus(upload(content))
