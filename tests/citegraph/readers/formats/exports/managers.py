"""Read an export, for a test of our own fields."""

from dataclasses import replace

from tests.citegraph.readers.reading import papers_of


def modelled(format, content, **options):
    return [replace(paper, originals=()) for paper in papers_of(format, content, **options)]
