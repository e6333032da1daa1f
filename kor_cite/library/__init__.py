"""`Library`: the use cases over a store. Ranking is imported only by those that rank."""

from kor_cite.library.facade import Library

__all__ = ["Library"]
