import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("citegraph", "kor", "ceke", "storage", "kor_cite", "cli")


def test_no_pattern_repeats_a_group_possessively():
    """Early releases of Python 3.11, Debian 12's among them, match those wrongly.

    An atomic group round the repeat means the same, and works in all.
    """
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert possessive.search("(?:ab)*+")
    assert files
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []
