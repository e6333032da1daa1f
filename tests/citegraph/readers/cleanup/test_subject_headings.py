import pytest

from citegraph.readers.cleanup.subjects import clean_subjects, split_subjects


@pytest.mark.parametrize(
    ("term", "heading"),
    [
        ("*Asthma/dt [Drug Therapy]", "Asthma"),
        ("Asthma/", "Asthma"),
        ("Double\u2010Blind Method", "Double-Blind Method"),
        ("Input/output", "Input/output"),
        ("benzo[a]pyrene", "benzo[a]pyrene"),
        ("http://a.org/terms/", "http://a.org/terms/"),
    ],
)
def test_a_heading(term, heading):
    assert clean_subjects([term]) == (heading,)


def test_codes_are_no_headings():
    assert clean_subjects(["580", "F.2.2", "68T05", "0 (Antibodies)", "N/A", " "]) == ()


def test_an_entity_does_not_end_a_term():
    assert clean_subjects(split_subjects("Wounds &amp; injuries; Moss")) == (
        "Wounds & injuries",
        "Moss",
    )
