"""These formats hold full text in XML, with references and citations: JATS and GROBID's TEI."""
