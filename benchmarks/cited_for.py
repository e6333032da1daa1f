"""How the time of `cited-for` grows with the passages that cite one paper."""

import time

from benchmarks.harness.common import corpus, parser, print_table
from kor_cite import Context, Paper
from kor_cite.cited_for.summary import cited_for

SIZES = (100, 1000, 10_000, 50_000)


def main() -> None:
    folder = parser(__doc__).parse_args().corpora
    papers = corpus(folder, "kdd-extra") + corpus(folder, "www-extra")
    texts = [context.text for paper in papers for context in paper.cited_contexts]
    seconds(texts, SIZES[0])  # loads the tagger and the lexicon
    times = {size: seconds(texts, size) for size in SIZES}
    rows = (
        [f"{size:,}", f"{took:.2f}", f"{1000 * took / size:.2f}"] for size, took in times.items()
    )
    print_table("cited-for", ["passages", "CPU seconds", "ms a passage"], rows)


def seconds(texts: list[str], size: int) -> float:
    """Time a paper that has so many passages, three from each citing paper."""
    contexts = (Context(texts[number % len(texts)], str(number // 3)) for number in range(size))
    paper = Paper("famous", "A famous paper", cited_contexts=tuple(contexts))
    start = time.process_time()
    cited_for(paper)
    return time.process_time() - start


if __name__ == "__main__":
    main()
