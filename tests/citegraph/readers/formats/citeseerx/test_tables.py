from citegraph.paper import Context, Paper, Reference
from tests.citegraph.readers.reading import read

TABLES = {
    "papers": "id,cluster,title,abstract,year\n10.1.1.1.1,11,Graphs,We rank.,2004\n"
    "10.1.1.1.2,0,Trees,NULL,\\N\n",
    "keywords": "id,keyword,paperid\n1,ranking,10.1.1.1.1\n",
    "authors": "id,cluster,name,ord,paperid\n1,5,B. Writer,2,10.1.1.1.1\n"
    "2,6,A. Author,1,10.1.1.1.1\n",
    "citations": "id,cluster,authors,title,year,raw,paperid\n"
    '7,12,"C. Third,D. Fourth",Paths,1999,NULL,10.1.1.1.1\n',
    "citationContexts": 'id,citationid,context\n1,7,"as \\"paths\\" =-=[1]-=- show"\n',
    "citegraph": "citing\tcited\tfirstContext\n11\t12\trepeated\n11\t13\tsee\\n=-=[2]-=-\n",
}


def records(folder, *names):
    for name in names:
        (folder / f"{name}.csv").write_text(TABLES[name], encoding="utf-8")
    return list(read([folder]))


def test_the_tables_are_joined(tmp_path):
    assert [paper for _, paper in records(tmp_path, *TABLES)] == [
        Paper(
            id="10.1.1.1.1",
            title="Graphs",
            abstract="We rank.",
            year=2004,
            authors=("A. Author", "B. Writer"),
            keyphrases=("ranking",),
            ids=("cluster:11",),
            references=(
                Reference("Paths", ("C. Third", "D. Fourth"), 1999, ("cluster:12",)),
                Reference(ids=("cluster:13",)),
            ),
            citing_contexts=(
                Context('as "paths" =-=[1]-=- show', reference=0),
                Context("see =-=[2]-=-", reference=1),
            ),
        ),
        Paper(id="10.1.1.1.2", title="Trees"),
    ]


def test_without_the_papers_table_there_are_fragments(tmp_path):
    ((_, paper),) = records(tmp_path, "keywords", "citations", "citationContexts")
    context = Context('as "paths" =-=[1]-=- show', "cluster:12")
    assert paper == Paper("10.1.1.1.1", keyphrases=("ranking",), citing_contexts=(context,))


def test_contexts_need_their_citations(tmp_path):
    (problem,) = records(tmp_path, "citationContexts")
    assert "citationid of 1 row is not in the citations table" in problem.cause


def test_a_spreadsheet_of_clustered_papers_is_not_claimed(tmp_path):
    (tmp_path / "papers.csv").write_text("id,cluster,title\np1,3,Graphs\n", encoding="utf-8")
    assert [(name, paper.id, paper.title) for name, paper in read([tmp_path])] == [
        ("table", "p1", "Graphs")
    ]
