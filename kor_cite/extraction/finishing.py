"""What happens to results on their way out: people's decisions, and warnings on a whole run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from citegraph.paper import Paper
from kor_cite.extraction.paper_source import Review
from kor_cite.extraction.plan import Plan
from kor_cite.methods import method_named
from kor_cite.result import Result

NOTHING_MATCHED = "no label of the vocabulary occurs in any of the papers"
NOTHING_BUT_IN_PASSING = f"{NOTHING_MATCHED}, unless in passing in a body; `top` lists those too"
NO_CONTEXTS = (
    "no paper has citation contexts, so {} nothing; `kor-cite fetch` gets them, and "
    "`method='network'` learns from a collection's other papers"
)


def finished(
    pairs: Iterable[tuple[Paper, Result]],
    plan: Plan,
    review: Review | None,
) -> Iterator[tuple[Paper, Result]]:
    """Apply people's decisions to each result, and give the last any warning on the whole run."""
    options = plan.options
    # Each of these two stands until a paper proves it wrong.
    nothing_matched = options.vocabulary is not None and options.threshold is None
    contexts_advice = _advice_if_no_contexts(plan)
    why_nothing = NOTHING_MATCHED
    # Meanwhile the latest pair is held back, since it may be the last.
    held: tuple[Paper, Result] | None = None
    for paper, result in pairs:
        if held:
            yield held
        if result:
            nothing_matched = False
        elif paper.body and options.body and options.top is None:
            why_nothing = NOTHING_BUT_IN_PASSING
        if contexts_advice:
            asked = paper.with_contexts(options.contexts)
            if asked.cited_contexts or asked.citing_contexts:
                contexts_advice = None
        held = paper, review(paper, result) if review else result
        if not (nothing_matched or contexts_advice):
            yield held
            held = None
    if held:
        paper, result = held
        warnings = (*result.warnings, why_nothing) if nothing_matched else result.warnings
        advice = (contexts_advice,) if contexts_advice else ()
        yield paper, replace(result, warnings=warnings, advice=advice)


def _advice_if_no_contexts(plan: Plan) -> str | None:
    """Return what to tell the user if no paper has contexts, where the options count on some."""
    options = plan.options
    if options.contexts in ("cited", "citing"):
        return NO_CONTEXTS.format(f"`contexts={options.contexts!r}` changes")
    if options.absent and options.contexts == "both" and not method_named(plan.method).indexed:
        return NO_CONTEXTS.format("`absent` adds")
    return None
