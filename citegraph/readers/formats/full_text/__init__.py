"""Full text in XML, with references and the places that cite them: JATS and GROBID's TEI."""
