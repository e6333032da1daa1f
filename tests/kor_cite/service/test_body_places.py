import pytest

from kor_cite import Span
from kor_cite.service.pages.body_places import BodyPlaces


@pytest.mark.parametrize(
    ("question", "heading"),
    [("Which roofs hold rain?", "1 Introduction"), ("2 Why moss?", "2 Why moss?")],
)
def test_a_question_is_a_heading_only_if_it_is_numbered(question, heading):
    body = f"1 Introduction\n\nWe ask this:\n\n{question}\n\nWe weighed cushions."
    start = body.index("cushions")
    assert BodyPlaces(body).place(Span("body", start, start + 8)).heading == heading
