from tests.kor_cite.fetching.stand_in import doi, title


def test_a_fetch_is_one_import_and_is_asked_anew_once_undone(server, store):
    store.add([{"title": title(4), "doi": doi(4)}])
    before = list(store.export(awaited=True))
    done = store.fetch([doi(4), doi(5)])
    assert [(made.number, made.kind) for made in store.imports()] == [(1, "ingest"), (2, "fetch")]
    assert "abstract" in [change.field for change in done.changes]
    fetched = list(store.export(awaited=True))
    store.undo_import(done.number)
    assert list(store.export(awaited=True)) == before
    store.fetch([doi(4), doi(5)])
    assert list(store.export(awaited=True)) == fetched
