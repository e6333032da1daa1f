"""One module a format, each with a `READER`, and one folder a family that shares code."""

# Each format's module, imported only when its turn comes. They are tried in this
# order, so the formats that are easiest to mistake come last.
MODULES = {
    "pdf": "pdf",
    "docx": "word",
    "s2orc": "semantic_scholar.s2orc",
    "s2-datasets": "semantic_scholar.datasets",
    "s2-graph-api": "semantic_scholar.graph_api",
    "csl-json": "exports.csl_json",
    "paper-lines": "paper_lines",
    "tei": "full_text.tei",
    "jats": "full_text.jats",
    "parscit": "citeseerx.parscit",
    "citeseerx": "citeseerx.documents",
    "oai-pmh": "oai_pmh",
    "pubmed": "pubmed.xml",
    "endnote-xml": "exports.endnote_xml",
    "kdd-www": "citeseerx.kdd_www",
    "medline": "pubmed.medline",
    "web-of-science": "exports.web_of_science",
    "ris": "exports.ris",
    "bibtex": "exports.bibtex",
    "endnote": "exports.endnote",
    "cochrane": "exports.cochrane",
    "citeseerx-tables": "citeseerx.tables",
    "context-table": "context_table",
    "dspace": "dspace",
    "table": "exports.table",
    "text": "text",
}
