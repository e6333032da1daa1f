"""Write a report's section on methods. Each sentence is there only if it is true of that report."""

from collections.abc import Iterator
from importlib.metadata import version

from citegraph.paper import Decision
from kor_cite.methods import DEFAULT_METHOD, method_named
from kor_cite.options import DEFAULT_TOP, Options
from kor_cite.overview.corpus import LATEST_YEAR, Corpus
from kor_cite.overview.flows import LEAST_CITING
from kor_cite.overview.map_data import MapData
from kor_cite.overview.mapping import NAMING_SHARE
from kor_cite.overview.provenance import Provenance
from kor_cite.overview.trend_data import FALSE_DISCOVERIES, TrendData
from kor_cite.overview.writing.pages import counted

_NAMED_RULES = 12
_FURTHER_SETTINGS = (
    "spacy_model", "encoder", "window", "bias", "nested_words", "neighbours", "neighbour_keywords",
    "seed",
)  # fmt: skip


def methods_paragraphs(
    corpus: Corpus, provenance: Provenance, topic_map: MapData | None, trends: TrendData
) -> list[str]:
    paragraphs = [
        [*_papers(corpus), *_phrases(corpus, provenance), *_corrections(provenance)],
        list(_map(topic_map)) if topic_map else [],
        [trends.test, "" if trends.untested else trends.left_out],
    ]
    return [" ".join(filter(None, sentences)) for sentences in paragraphs if sentences]


def _papers(corpus: Corpus) -> Iterator[str]:
    limit = ""
    if corpus.year_limits:
        first, last = corpus.year_limits
        start = f" from {first}" if first > 0 else ""
        end = f" up to {last}" if last < LATEST_YEAR else ""
        limit = f" published in {first}" if first == last else f" published{start}{end}"
    papers = counted(len(corpus.papers), "paper")
    yield f"We analysed {papers}{limit} with kor-cite {version('kor-cite')}."
    other_years, undated = corpus.left_out
    counts = {"from other years": other_years, "with no year": undated}
    reasons = [f"{counted(count, 'paper')} {reason}" for reason, count in counts.items() if count]
    if reasons:
        yield f"That limit left out {' and '.join(reasons)}."


def _phrases(corpus: Corpus, provenance: Provenance) -> Iterator[str]:
    if corpus.keywords == "authors":
        yield "Each paper was described by its authors' keywords."
    else:
        yield from _extraction(provenance)
        if corpus.keywords == "both":
            yield "They were pooled with the authors' keywords."
    if without := int((~corpus.has_phrases).sum()):
        yield f"The map leaves out {counted(without, 'paper')} that had none."
    yield (
        "Acronyms were joined with their long forms, plurals with singulars, and British with "
        "American spellings."
    )


def _extraction(provenance: Provenance) -> Iterator[str]:
    options = provenance.options
    name = options.method or DEFAULT_METHOD
    model = f" (model: {provenance.model})" if provenance.model else ""
    sources = ["each title and abstract"]
    if options.body and provenance.with_body and method_named(name).absent:
        sources.append(f"the full text of {counted(provenance.with_body, 'paper')}")
    if options.contexts != "none" and provenance.has_contexts:
        kind = "citation" if options.contexts == "both" else options.contexts
        sources.append(f"any {kind} contexts")
    yield f"Keyphrases were found by its “{name}” method{model}, given {' and '.join(sources)}."
    yield f"It kept {_list_length(options)} for each paper."
    if options.present_only:
        yield "Only phrases that the paper itself says were allowed."
    if options.concepts:
        yield f"Only concepts of {options.concepts.title or 'a controlled list'} were allowed."
    if options.exclude:
        yield f"A list of {counted(len(options.exclude), 'phrase')} was excluded."
    usual = Options()
    changed = [name for name in _FURTHER_SETTINGS if getattr(options, name) != getattr(usual, name)]
    if changed:
        settings = (f"{name.replace('_', '-')} {getattr(options, name)}" for name in changed)
        yield f"Its other settings were the defaults, but for {', '.join(settings)}."


def _list_length(options: Options) -> str:
    passing = (
        "" if options.threshold is None else f" with a score of at least {options.threshold:g}"
    )
    if options.top == "auto":
        return f"as many as it judged best{passing}"
    if options.top is None and passing:
        return f"all those{passing}"
    return f"up to {options.top or DEFAULT_TOP}{passing}"


def _corrections(provenance: Provenance) -> Iterator[str]:
    if rules := provenance.rules:
        named = "; ".join(map(_rule_words, rules[:_NAMED_RULES]))
        more = f"; and {len(rules) - _NAMED_RULES:,} more" if rules[_NAMED_RULES:] else ""
        yield f"We applied {counted(len(rules), 'further rule')}: {named}{more}."
    if provenance.corrected:
        yield f"The phrases of {counted(provenance.corrected, 'paper')} were reviewed by hand."


def _rule_words(rule: Decision) -> str:
    return f"“{rule.phrase}” " + (f"was counted as “{rule.by}”" if rule.by else "was excluded")


def _map(topic_map: MapData) -> Iterator[str]:
    settings = topic_map.settings
    yield (
        f"The {len(topic_map.nodes)} most prominent phrases that were each in at least "
        f"{counted(max(settings['min_count'], 2), 'paper')} and shared one with another were "
        f"mapped, of at most {settings['size']}. Their links were normalised by association "
        "strength, and discounted where few papers supported them. They were clustered by the "
        f"Louvain algorithm (resolution {settings['resolution']:g}, seed {settings['seed']}), with "
        "any very small cluster merged into its nearest, and laid out by the Kamada–Kawai "
        "algorithm. Each paper was assigned to the topic whose phrases weighed most in it."
    )
    if without := topic_map.paper_clusters.count(0):
        yield f"No topic was given to {counted(without, 'paper')} with none of those phrases."
    yield f"A topic was named by phrases that at least {NAMING_SHARE:.0%} of its papers had."
    if topic_map.flows:
        yield (
            "One topic was said to draw on another where its citations exceeded what the topics' "
            f"totals would give (Poisson test, false discovery rate {FALSE_DISCOVERIES:.0%}), and "
            f"came from at least {LEAST_CITING} papers."
        )
    yield topic_map.trends.test
