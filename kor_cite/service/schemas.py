"""The shapes that the OpenAPI document describes."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from citegraph.paper import ContextKinds
from kor_cite.methods import METHODS
from kor_cite.options import MAX_NEIGHBOURS, MAX_WINDOW, Options, parse_top

# A client cannot call the library, so it is told what the server's owner can run.
NOTHING_SAVED = "no keyphrases are saved yet; run `kor-cite extract --all --save`"


class ExtractQuery(BaseModel):
    """The options of `extract`, without those that name a file or a model to load."""

    model_config = ConfigDict(extra="forbid")

    method: str | None = Field(
        None, description=f"One of {', '.join(METHODS)}.", examples=["boosted"]
    )
    top: str | None = Field(None, pattern=r"^(auto|[0-9]{1,6})$", description="A number, or auto.")
    threshold: float | None = Field(None, ge=0, le=1)
    contexts: ContextKinds = "both"
    absent: bool = False
    explain: bool = False
    exclude: list[str] = Field([], description="Phrases never to list; repeat the parameter.")
    vocabulary: list[str] = Field([], description="The only phrases to list; repeat the parameter.")
    bias: float = Field(Options.bias, ge=0, le=1)
    window: int | None = Field(None, ge=2, le=MAX_WINDOW)
    nested_words: bool = False
    neighbours: int | None = Field(None, ge=1, le=MAX_NEIGHBOURS)
    neighbour_keywords: bool = True
    seed: int = Field(0, ge=0, lt=2**32)

    def options(self) -> dict[str, Any]:
        return self.model_dump() | {
            "top": parse_top(self.top),
            "vocabulary": self.vocabulary or None,
        }


class Failure(BaseModel):
    detail: str


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_CONTEXT = {
    "type": "object",
    "required": ["text"],
    "properties": {"text": _TEXT, "paper_id": _TEXT},
}
_CONTEXTS = {"type": "array", "items": {"anyOf": [_TEXT, _CONTEXT]}}
PAPER_LINE = {
    "title": "PaperLine",
    "type": "object",
    "anyOf": [{"required": ["title"]}, {"required": ["abstract"]}],
    "properties": {
        **dict.fromkeys(("id", "title", "abstract", "doi", "venue"), _TEXT),
        "year": {"type": "integer", "minimum": 1000, "maximum": 2099},
        **dict.fromkeys(("authors", "keyphrases"), _TEXTS),
        **dict.fromkeys(("cited_contexts", "citing_contexts"), _CONTEXTS),
    },
}
_FILE = {"type": "string", "format": "binary"}
UPLOADS = {
    "application/json": {"anyOf": [PAPER_LINE, {"type": "array", "items": PAPER_LINE}]},
    "application/octet-stream": _FILE,
    "multipart/form-data": {"type": "object", "required": ["file"], "properties": {"file": _FILE}},
}


def request_body(schemas: dict[str, Any]) -> dict[str, Any]:
    """Bodies are checked by the same code as files are, so FastAPI is only told their shape."""
    content = {kind: {"schema": schema} for kind, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}
