"""List the words that can be verbs, and those that are usually names, for matching labels."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from kor.languages.english.words import NAMES_PATH, VERBS_PATH
from kor.vocabulary.usage import LONGEST_HOMOGRAPH
from training.corpora import ACM, FIELDS, parser, with_sources

MIN_PAPERS = 3
# Verbs with no form in -ed, such as "lead" and "bear", are short.
LONGEST_IRREGULAR = 5
# Inside a sentence, and so with a capital only if it is a name.
_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]{2,}\b")


def paper_counts(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in set(_WORD.findall(text)))


def verbs(counts: Counter[str]) -> set[str]:
    """A verb has forms in -ing and -ed. Return its plain form and that in -s, as nouns have too."""
    known = {word for word, count in counts.items() if count >= MIN_PAPERS and word.islower()}
    found = set()
    for word in known:
        trunks = word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)
        has_ing = any(f"{trunk}ing" in known for trunk in (word, *trunks))
        has_ed = any(f"{trunk}ed" in known for trunk in trunks)
        if has_ing and (has_ed or len(word) <= LONGEST_IRREGULAR):
            found |= {word, _with_s(word)}
    return found


def names(counts: Counter[str]) -> set[str]:
    """Return the short words that mostly have a capital, and are also nouns without one."""
    return {
        word
        for name, count in counts.items()
        if name.istitle() and len(word := name.lower()) <= LONGEST_HOMOGRAPH
        if count >= max(MIN_PAPERS, counts[word]) and counts[word] + counts[_with_s(word)] > 0
    }


def _with_s(word: str) -> str:
    if re.search("(?:[sxzo]|[cs]h)$", word):
        return f"{word}es"
    return re.sub("(?<![aeiou])y$", "ie", word) + "s"


def main(arguments: list[str] | None = None) -> None:
    flags = parser(__doc__)
    flags.add_argument("--output", type=Path, default=VERBS_PATH.parent, help="a folder")
    options = flags.parse_args(arguments)
    papers = (paper for name in (ACM, FIELDS) for paper, _ in with_sources(options.corpora, name))
    counts = paper_counts(paper.abstract for paper in papers)
    for path, words in ((VERBS_PATH, verbs(counts)), (NAMES_PATH, names(counts))):
        lines = "".join(f"{word}\n" for word in sorted(words))
        (options.output / path.name).write_text(lines, encoding="utf-8")
        print(f"{path.name}: {len(words)} words")


if __name__ == "__main__":
    main()
