import pytest

import kor_cite


@pytest.fixture
def about(db):
    """Stores and saves a paper for each pair of a title and an abstract, numbered from p0."""
    with kor_cite.Library(db) as library:

        def store(*texts):
            first = library.count()
            library.add(
                {"id": f"p{at}", "title": title, "abstract": abstract, "year": 2000 + at}
                for at, (title, abstract) in enumerate(texts, first)
            )
            library.save_pending()
            return library

        yield store
