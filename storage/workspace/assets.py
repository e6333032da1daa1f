"""Keep a store's trained models, vocabularies and settings, each whole and under a name."""

import json
from typing import Any

from sqlalchemy import delete, select

from citegraph.lines import storable
from storage.database import Database, insert_rows
from storage.schema import models, settings, vocabularies


class Assets:
    """The models, vocabularies and settings that a store keeps beside its papers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put_models(self, contents: dict[str, bytes]) -> None:
        """Replace these methods' models together."""
        with self._database.writing() as connection:
            connection.execute(delete(models).where(models.c.method.in_(contents)))
            insert_rows(connection, models, list(contents.items()))

    def model(self, method: str) -> bytes | None:
        with self._database.reading() as connection:
            query = select(models.c.content).where(models.c.method == method)
            content: bytes | None = connection.scalar(query)
            return content

    def model_names(self) -> list[str]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(models.c.method)))

    def put_vocabulary(self, digest: str, name: str, content: bytes) -> None:
        with self._database.writing() as connection:
            query = select(vocabularies.c.name).where(vocabularies.c.digest == digest)
            if connection.scalar(query) is None:
                insert_rows(connection, vocabularies, [(digest, storable(name), content)])

    def vocabulary(self, digest: str) -> tuple[bytes, str] | None:
        """Return the content and the name of the vocabulary with this digest, if it is kept."""
        query = select(vocabularies).where(vocabularies.c.digest == storable(digest))
        with self._database.reading() as connection:
            row = connection.execute(query).first()
            return None if row is None else (row.content, row.name)

    def vocabulary_names(self) -> dict[str, str]:
        """Return the name of each kept vocabulary, by its digest."""
        query = select(vocabularies.c.digest, vocabularies.c.name).order_by(vocabularies.c.name)
        with self._database.reading() as connection:
            return dict(connection.execute(query).all())

    def put_setting(self, name: str, value: Any) -> None:
        if self.setting(name) != value:
            with self._database.writing() as connection:
                connection.execute(delete(settings).where(settings.c.name == name))
                insert_rows(connection, settings, [(name, json.dumps(value))])

    def setting(self, name: str) -> Any:
        """Return a setting's value, or None if it has none."""
        with self._database.reading() as connection:
            query = select(settings.c.value).where(settings.c.name == name)
            return json.loads(connection.scalar(query) or "null")
