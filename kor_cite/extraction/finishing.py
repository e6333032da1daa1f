"""What happens to results on their way out: people's decisions, and warnings on a whole run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from citegraph.paper import Paper
from kor_cite.extraction.paper_source import Review
from kor_cite.extraction.plan import Plan
from kor_cite.methods import method_named
from kor_cite.result import Result

NOTHING_MATCHED = "no label of the vocabulary occurs in any of the papers; is it in English?"
NO_CONTEXTS = (
    "no paper has citation contexts, so {} nothing; `kor-cite fetch` gets them, and "
    "`method='network'` learns from a collection's other papers"
)


def finished(
    pairs: Iterable[tuple[Paper, Result]],
    plan: Plan,
    review: Review | None,
) -> Iterator[tuple[Paper, Result]]:
    """A warning on the run as a whole goes with its last result."""
    options, doubts = plan.options, dict[str, str]()
    if options.vocabulary is not None and options.threshold is None:
        doubts["matches"] = NOTHING_MATCHED
    if options.contexts in ("cited", "citing"):
        doubts["contexts"] = NO_CONTEXTS.format(f"`contexts={options.contexts!r}` changes")
    elif options.absent and options.contexts == "both" and not method_named(plan.method).indexed:
        doubts["contexts"] = NO_CONTEXTS.format("`absent` adds")
    held: list[tuple[Paper, Result]] = []
    for paper, result in pairs:
        yield from held
        if result:
            doubts.pop("matches", None)
        if "contexts" in doubts:
            asked = paper.with_contexts(options.contexts)
            if asked.cited_contexts or asked.citing_contexts:
                del doubts["contexts"]
        held = [(paper, review(paper, result) if review else result)]
        if not doubts:
            yield held.pop()
    for paper, result in held:
        unmatched, advice = (
            tuple(filter(None, [doubts.get(one)])) for one in ("matches", "contexts")
        )
        yield paper, replace(result, warnings=result.warnings + unmatched, advice=advice)
