"""`Library`: the use cases over a store. Ranking is imported only by those that rank."""

from kor_cite.io.ingestion import Ingested
from kor_cite.library.facade import Library
from storage.history.imports import Import

__all__ = ["Import", "Ingested", "Library"]
