"""Build the scorer and the lexicons for the languages besides English.

A paper's features come from a lexicon that has not counted it. Mostly that lexicon has not seen
its topic either, as will be the case for most papers that users bring.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from ceke.columns import Columns, take
from ceke.gold import fingerprints, labels
from ceke.lexicon.tallies import Lexicon, packed, unpacked
from ceke.model_file import Arrays, nested
from ceke.multilingual.counting import (
    COGNATE_RAREST,
    Observations,
    observe_cognates,
    observe_language,
)
from ceke.multilingual.evidence import SOURCES, judged
from ceke.multilingual.lexicon_features import empty_lexicon
from ceke.multilingual.phrases import Phrases
from ceke.multilingual.rival_features import rival_features
from ceke.multilingual.scorer import (
    LANGUAGES_PATH,
    WITH_LEXICON,
    MultilingualScorer,
    features,
    relatives_of,
    shortlisted,
)
from ceke.multilingual.training import in_phrases
from ceke.trees.fitting import Growth, grow
from ceke.trees.forest import Forest
from citegraph.paper import Paper
from kor.arrays import Bools, Ints
from training.corpora import ACM, BIOMED, EXTRA, FIELDS, load, parser, with_sources

FIRST = Growth(trees=120, depth=6, leaves=40, rate=0.12, min_leaf_rows=100, feature_share=0.3)
SECOND = Growth(trees=900, depth=7, leaves=48, rate=0.04, min_leaf_rows=100, feature_share=0.2)
EVIDENCE = Growth(trees=120, depth=4, leaves=12, rate=0.05, min_leaf_rows=100, feature_share=0.6)
_ENGLISH_EVIDENCE = {
    "body": [f"whole/{name}-train.jsonl.xz" for name in ("krapivin", "plants", "trials")],
    "contexts": [BIOMED, *EXTRA],
}
# Librarians' headings teach a lexicon many fields' terms, but not what authors choose.
_LEXICON_ONLY = {"pt": ["languages/pt-indexers.jsonl.xz"]}
_TOPICS = 6
_CONFERENCES = ("cacic", "wicc")  # two meetings of one community
# By language: how many papers give examples with a lexicon of other topics, with one of their own
# topic, as `train` makes, and with none. German has few papers, so it uses each several times.
_PAPERS = {"es": (8613, 1400, 1400), "fr": (5000, 1200, 1000), "pt": (1833, 600, 800)}
_PAPERS |= {"de": (599, 2400, 599)}
_AT_ONCE = 200
_OWN_LEXICON_PAPERS = 100, 3000
_MISSES_KEPT = 0.1  # of the candidates that are no keyphrase, for the first forest


@dataclass(frozen=True, eq=False)
class Batch:
    phrases: Phrases
    columns: Columns
    is_keyphrase: Bools


class Corpus:
    """Holds one language's papers, and all that a lexicon of any of them would count."""

    def __init__(self, folder: Path, code: str) -> None:
        self.code = code
        papers, sources = zip(
            *with_sources(folder, f"languages/{code}-train.jsonl.xz"), strict=True
        )
        others = load(folder, *_LEXICON_ONLY.get(code, ()))
        self.papers = [*papers, *others]
        self.topic = np.append(_topics(papers, sources, bool(others)), np.full(len(others), -1))
        self.observations = Observations(in_phrases(self.papers, code), observe_language)

    def lexicon(self) -> Lexicon:
        return self.observations.lexicon(np.ones(len(self.papers), dtype=bool))

    def examples(self, cognates: Lexicon, relatives: Lexicon) -> Iterator[Batch]:
        random = np.random.default_rng(0)
        for numbers, lexicon in self._lessons(random):
            for part in _in_parts(numbers):
                papers = [_varied(self.papers[number], random) for number in part]
                phrases = next(in_phrases(papers, self.code))
                columns = features(phrases, lexicon, cognates, relatives)
                columns = {name: column.astype(np.float32) for name, column in columns.items()}
                yield Batch(phrases, columns, labels(phrases.candidates))

    def _lessons(self, random: np.random.Generator) -> Iterator[tuple[Ints, Lexicon]]:
        """Yield sets of papers, each with a lexicon that has counted none of them."""
        with_other, with_own, with_none = _PAPERS[self.code]
        authored = np.flatnonzero(self.topic >= 0)
        chosen = random.permutation(authored)[:with_other]
        for topic in np.unique(self.topic[chosen]):
            lexicon = self.observations.lexicon(self.topic != topic)
            yield chosen[self.topic[chosen] == topic], lexicon
        step = min(_AT_ONCE, len(authored) // _TOPICS)
        for _ in range(with_own // step):
            yield self._with_own_lexicon(authored, step, random)
        yield random.permutation(authored)[:with_none], empty_lexicon()

    def _with_own_lexicon(
        self, authored: Ints, count: int, random: np.random.Generator
    ) -> tuple[Ints, Lexicon]:
        """Draw `count` papers of one topic, and make a lexicon of others on it, as `train` does."""
        topic = self.topic[random.choice(authored)]
        is_counted = np.zeros(len(self.papers), dtype=bool)
        if len(authored) < _OWN_LEXICON_PAPERS[1]:  # a small corpus is all on one topic
            alike = random.permutation(authored)
            is_counted[alike[count:]] = True
        else:
            alike = random.permutation(authored[self.topic[authored] == topic])
            size = int(np.exp(random.uniform(*np.log(_OWN_LEXICON_PAPERS))))
            is_counted[alike[count : count + size]] = True
            if random.random() < 0.5:  # the user's keywords join the bundled ones
                is_counted |= self.topic != topic
        return alike[:count], self.observations.lexicon(is_counted)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--output", type=Path, default=LANGUAGES_PATH)
    options = flags.parse_args()
    cognates = cognate_lexicon(options.corpora)
    corpora = [Corpus(options.corpora, code) for code in WITH_LEXICON]
    lexicons = {corpus.code: unpacked(packed(corpus.lexicon())) for corpus in corpora}
    batches = [
        batch
        for corpus in corpora
        for batch in corpus.examples(cognates, relatives_of(corpus.code, lexicons))
    ]
    first = first_forest(batches)
    scorer = MultilingualScorer(first, second_forest(batches, first), cognates, lexicons)
    evidence = {name: evidence_forest(options.corpora, scorer, name) for name in SOURCES}
    write(options.output, replace(scorer, evidence=evidence), corpora)


def cognate_lexicon(folder: Path) -> Lexicon:
    """Count the English papers' keywords by their cognate keys, as coarsely as they will ship."""
    papers = load(folder, FIELDS, ACM)
    observations = Observations(in_phrases(papers, "en"), observe_cognates)
    return unpacked(packed(observations.lexicon(np.ones(len(papers), dtype=bool), COGNATE_RAREST)))


def first_forest(batches: Sequence[Batch]) -> Forest:
    random = np.random.default_rng(0)
    rows = [
        batch.is_keyphrase | (random.random(len(batch.is_keyphrase)) < _MISSES_KEPT)
        for batch in batches
    ]
    columns = _stacked(
        [take(batch.columns, kept) for batch, kept in zip(batches, rows, strict=True)]
    )
    is_keyphrase = np.concatenate(
        [batch.is_keyphrase[kept] for batch, kept in zip(batches, rows, strict=True)]
    )
    # The trees learn the sample's odds, and the first of them then undoes the sampling.
    forest = grow(columns, is_keyphrase, FIRST)
    forest.value[0] += np.log(_MISSES_KEPT)
    return forest


def second_forest(batches: Sequence[Batch], first: Forest, growth: Growth = SECOND) -> Forest:
    parts, is_keyphrase = [], []
    for batch in batches:
        log_odds = first.predict(batch.columns)
        is_best = shortlisted(batch.phrases, log_odds)
        parts.append(take(batch.columns | rival_features(batch.phrases, log_odds), is_best))
        is_keyphrase.append(batch.is_keyphrase[is_best])
    return grow(_stacked(parts), np.concatenate(is_keyphrase), growth)


def evidence_forest(folder: Path, scorer: MultilingualScorer, name: str) -> Forest:
    """Learn a source's corrections from English papers, read as a language with no lexicon."""
    papers = load(folder, *_ENGLISH_EVIDENCE[name])
    parts, is_keyphrase = [], []
    for phrases in in_phrases(papers[:: 2 if name == "body" else 1], "en"):
        log_odds, is_best, _ = scorer.score_text(phrases)
        rows, columns = judged(SOURCES[name], phrases.candidates, log_odds, is_best)
        if rows.any():
            parts.append(columns)
            is_keyphrase.append(labels(phrases.candidates)[rows])
    columns, is_chosen = _stacked(parts), np.concatenate(is_keyphrase)
    # How the scorer errs in English says nothing of other languages, so that is mended first.
    standing = columns["standing"]
    plain = {feature: columns[feature] for feature in ("standing", "length", "count")}
    mended = standing + grow(plain, is_chosen, EVIDENCE, log_odds=standing).predict(plain)
    return grow(columns, is_chosen, EVIDENCE, log_odds=mended)


def write(path: Path, scorer: MultilingualScorer, corpora: Sequence[Corpus]) -> None:
    arrays: Arrays = nested("cognates", packed(scorer.cognates))
    forests = {"first": scorer.first_forest, "second": scorer.second_forest, **scorer.evidence}
    for name, forest in forests.items():
        arrays |= nested(name, forest.to_arrays())
    for code, lexicon in scorer.lexicons.items():
        arrays |= nested(code, packed(lexicon))
    papers = [paper for corpus in corpora for paper in corpus.papers]
    arrays["papers/fingerprints"] = np.unique(fingerprints(papers))
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _in_parts(numbers: Ints) -> list[Ints]:
    return [numbers[start : start + _AT_ONCE] for start in range(0, len(numbers), _AT_ONCE)]


def _topics(papers: Sequence[Paper], sources: Sequence[str], is_one_topic: bool) -> Ints:
    """Give each source a topic, but cluster the largest, which is a whole university's."""
    if is_one_topic:
        return np.zeros(len(papers), dtype=int)
    names = [_CONFERENCES[0] if source in _CONFERENCES else source for source in sources]
    _, source = np.unique(names, return_inverse=True)
    words = TfidfVectorizer(min_df=5, max_df=0.2, sublinear_tf=True)
    vectors = words.fit_transform(f"{paper.title} {paper.abstract}" for paper in papers)
    vectors = normalize(TruncatedSVD(30, random_state=0).fit_transform(vectors))
    cluster = KMeans(_TOPICS, n_init=2, random_state=0).fit_predict(vectors)
    return np.where(source == np.bincount(source).argmax(), cluster, _TOPICS + source)


def _varied(paper: Paper, random: np.random.Generator) -> Paper:
    """Make a few papers like the records that the corpora lack: short, or in capitals."""
    chance = random.random()
    if chance < 0.05:
        return replace(paper, title=paper.title.upper(), abstract=paper.abstract.upper())
    if chance < 0.08:
        return replace(paper, title=paper.title.upper())
    if chance < 0.11:
        return replace(paper, abstract="")
    if chance < 0.14:
        return replace(paper, title="")
    if chance < 0.24:
        return replace(paper, abstract=". ".join(paper.abstract.split(". ")[:4]))
    return paper


def _stacked(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


if __name__ == "__main__":
    main()
