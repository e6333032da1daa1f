"""The routes that list past imports and undo one."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query

from kor_cite.library import Library
from kor_cite.service.guard import writing

Number = Annotated[int, Path(ge=1, lt=2**31)]


def import_routes(router: APIRouter, library: Library, read_only: bool) -> None:
    @router.get("/imports")
    def list_imports() -> dict[str, Any]:
        """The ingests, uploads and fetches that can be undone, oldest first."""
        return {"imports": [entry.to_json() for entry in library.imports()]}

    @router.get("/imports/{number}")
    def imported_papers(number: Number) -> dict[str, Any]:
        """The stored papers that an import brought, whether they were new or not."""
        return {"papers": [paper._asdict() for paper in library.imported(number)]}

    @router.delete("/imports/{number}", dependencies=writing(read_only))
    def undo_import(
        number: Number,
        discard_decisions: Annotated[
            bool, Query(description="Go ahead even if people's decisions go with its papers.")
        ] = False,
    ) -> dict[str, Any]:
        """Make the store what it would be without that import."""
        undone = library.undo_import(number, discard_decisions=discard_decisions)
        return asdict(undone) | {"changes": [change._asdict() for change in undone.changes]}
