"""How long an abstract and a body may be. Every run imports this, so it compiles no pattern."""

MAX_ABSTRACT_WORDS = 800
"""A longer text that nothing labels as an abstract is taken for a whole document."""
MAX_BODY_LENGTH = 3_000_000
"""In characters. A book of 500 pages has about half as many."""
BODY_TOO_LONG = (
    f"its text is longer than the limit of {MAX_BODY_LENGTH:,} characters, so its body was left "
    "out; give its chapters as files of their own"
)
