"""A queue of background work that outlives its server."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import IO, Any, Literal, NamedTuple

from sqlalchemy import delete, func, select, update

from storage.database import Database, insert_rows
from storage.schema import jobs, uploads

State = Literal["waiting", "done", "failed", "cancelled"]
_PART_BYTES = 2**20


class Job(NamedTuple):
    """A piece of background work: its task, its state and what it has done so far."""

    number: int
    task: dict[str, Any]
    state: State
    """A job that is under way is still waiting, so that a kill leaves it in the queue."""
    created: int
    starts: int
    summary: dict[str, Any]


class Jobs:
    """The queue of jobs, with the files that were uploaded for them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, task: Mapping[str, Any], files: Sequence[IO[bytes]] = ()) -> int:
        """Queue a job with its files, and return its number."""
        with self._database.writing() as connection:
            number = (connection.scalar(select(func.max(jobs.c.pk))) or 0) + 1
            row = number, json.dumps(task), "waiting", int(time.time()), 0, None
            insert_rows(connection, jobs, [row])
            for file_number, file in enumerate(files):
                for part, content in enumerate(iter(partial(file.read, _PART_BYTES), b"")):
                    insert_rows(connection, uploads, [(number, file_number, part, content)])
            return number

    def get(self, number: int) -> Job | None:
        return next(iter(self._listed(select(jobs).where(jobs.c.pk == number))), None)

    def waiting(self) -> list[Job]:
        return self._listed(select(jobs).where(jobs.c.state == "waiting").order_by(jobs.c.pk))

    def latest(self, most: int) -> list[Job]:
        return self._listed(select(jobs).order_by(jobs.c.pk.desc()).limit(most))

    def content(self, number: int, file: int) -> Iterator[bytes]:
        """Yield one of a job's files in parts. `file` is its place among them."""
        query = select(uploads.c.content).where(uploads.c.job == number, uploads.c.file == file)
        for part in count():
            with self._database.reading() as connection:
                content = connection.scalar(query.where(uploads.c.part == part))
            if content is None:
                return
            yield content

    def start(self, number: int) -> None:
        """Count one more start of the job."""
        self._update(number, starts=jobs.c.starts + 1)

    def note(self, number: int, summary: Mapping[str, Any]) -> None:
        """Replace the job's summary of what it has done."""
        self._update(number, summary=json.dumps(summary))

    def end(self, number: int, state: State, failure: str | None = None) -> None:
        """End a job, unless it has ended already.

        A failed job keeps its files, to be tried again.
        """
        with self._database.writing() as connection:
            if (job := self.get(number)) and job.state == "waiting":
                self.note(number, job.summary | {"failure": failure})
                self._update(number, state=state)
                if state != "failed":
                    connection.execute(delete(uploads).where(uploads.c.job == number))

    def retry(self, number: int) -> None:
        with self._database.writing() as connection:
            failed = update(jobs).where(jobs.c.pk == number, jobs.c.state == "failed")
            connection.execute(failed.values(state="waiting", starts=0))

    def _update(self, number: int, **values: Any) -> None:
        with self._database.writing() as connection:
            connection.execute(update(jobs).where(jobs.c.pk == number).values(values))

    def _listed(self, query: Any) -> list[Job]:
        with self._database.reading() as connection:
            return [
                Job(pk, json.loads(task), state, created, starts, json.loads(summary or "{}"))
                for pk, task, state, created, starts, summary in connection.execute(query)
            ]
