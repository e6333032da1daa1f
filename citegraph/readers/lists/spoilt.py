"""What a spreadsheet makes of text that looks to it like a date, a number or a formula."""

import re
from decimal import Decimal

RETYPE_IT = "type it again after an apostrophe"
_ERROR = (
    r"#(?:NAME\?|NOM\?|NOME\?|¿NOMBRE\?|REF!|BEZUG!|VALUE!|WERT!|ERROR!|N/A|NUM!|DIV/0!)"
    r"|#{4,}|Err:\d+"
)
# The months in English, German, French, Spanish, Portuguese, Italian and Dutch.
_MONTH = (
    r"(?:jan|jän|ene|gen|feb|fév|fev|mar|mär|mrz|mrt|apr|avr|abr|may|mai|mag|mei|jun|juin|giu|jul"
    r"|juil|lug|aug|aoû|ago|sep|set|oct|okt|out|ott|nov|dec|déc|dez|dic)"
    r"(?:t|v|r|s|z|o|il|ch|e|y|uary|ruary|ust|tember|ober|ember)?\.?"
)
_TIME = r"(?:[ T]?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?)"
_DAY_FIRST = rf"\d{{1,2}}(?:[-/]|\. ?){_MONTH}(?:[-/ ]\d{{2,4}})?"
_FULL_DATE = rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}{_TIME}?"
_EXPONENT = r"\d(?:[.,]\d+)?E[+-]\d+"
_SURELY_SPOILT = re.compile(rf"{_ERROR}|{_DAY_FIRST}|\d{{4}}-\d\d-\d\d 00:00:00|{_EXPONENT}", re.I)
_MAYBE_SPOILT = re.compile(
    rf"{_FULL_DATE}|{_MONTH}[-/ ]\d{{1,4}}|\d{{1,2}} {_MONTH}(?: \d{{2,4}})?|\d{{1,2}}/\d{{1,2}}"
    rf"|{_TIME}|\d{{1,2}}月\d{{1,2}}日|-?\d+(?:[.,]\d+)*%?|TRUE|FALSE",
    re.I,
)
_NUMBER = re.compile(r"\+?\d{1,30}(?:[.,]\d{1,30})?(?:e[+-]?\d{1,3})?", re.I)


def is_surely_spoilt(cell: str) -> bool:
    """Tell whether nobody would type it as a phrase: "09-Sep", "#NAME?" or "2.31E+19"."""
    return _SURELY_SPOILT.fullmatch(cell) is not None


def may_be_spoilt(cell: str) -> bool:
    """Tell whether it is any date or number, which is what "SEPT9" or "1-2" become."""
    return is_surely_spoilt(cell) or _MAYBE_SPOILT.fullmatch(cell) is not None


def as_number(cell: str) -> Decimal | None:
    """Return the number that a spreadsheet takes it for: the same for "3.1", "3.10" and "03,1"."""
    return Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
