"""The neighbours' votes on a phrase, whether or not the paper's own text holds it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ceke.columns import Columns
from ceke.evidence.neighbours.ballots import Ballots
from ceke.evidence.neighbours.collection import Matrix, Neighbours, pick
from citegraph.paper import Context
from kor.analysis import Analysis
from kor.arrays import Bools, Floats, Ints, Keys, distinct, find, group_max, group_sum, ratio
from kor.citation_contexts import EDGE, ContextWords
from kor.text.keys import mix

_TITLE_PHRASE_WORDS = 5
_MOST_REFERENCES = 500


@dataclass(frozen=True, eq=False)
class Poll:
    """A batch among its neighbours."""

    analysis: Analysis
    neighbours: Neighbours
    ballots: Ballots

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """By pair, for each electorate."""
        strength, close = self.neighbours.strength, self.neighbours.similarity
        direct = np.sign(strength["citing"] + strength["cited"])
        shared = np.minimum(strength["coupled"] + strength["co-cited"] / 2, 0.5)
        return {
            "all": close**2 * (1 + direct / 2 + 3 * shared) + 0.004 * direct + 0.1 * shared**2,
            "closest": strength["similar"] ** 4,
            "linked": direct * (close + 0.05),
            "sharing": shared * (close + 0.05),
        }

    @cached_property
    def has_evidence(self) -> Bools:
        """By paper."""
        neighbours = np.bincount(self.neighbours.paper, minlength=len(self.analysis.papers))
        evidence: Bools = (neighbours > 0) | (self._reference_titles[0] > 0)
        return evidence

    def pairs(self, paper: int) -> Ints:
        """Those of one paper, its weightiest neighbour first."""
        first, last = np.searchsorted(self.neighbours.paper, [paper, paper + 1])
        own: Ints = first + np.argsort(-self.weights["all"][first:last], kind="stable")
        return own

    def spellings(self, paper: int) -> dict[int, str]:
        """How the nearest neighbour that has a phrase spells it, by key."""
        spelt: dict[int, str] = {}
        for other in self.neighbours.other[self.pairs(paper)[::-1]].tolist():
            spelt |= self.ballots.spellings(other)
        return spelt

    def features(self, paper: Ints, keys: Keys) -> Columns:
        column = self.ballots.columns(keys)
        columns = self._votes(paper, column) | self._collection(paper, column)
        titles, sorted_keys, counts = self._reference_titles
        holding = counts[find(sorted_keys, mix(keys, paper))]
        return columns | {
            "references": holding,
            "references.share": np.where(titles[paper] > 0, holding / (titles[paper] + 3), -1),
            "paper.references": titles[paper],
        }

    def _votes(self, paper: Ints, column: Ints) -> Columns:
        neighbours, tables, size = self.neighbours, self.ballots.tables, len(self.analysis.papers)
        columns: Columns = {}
        for name, weights in self.weights.items():
            matrix = neighbours.matrix(weights)
            total, labelled = (
                group_sum(neighbours.paper, one, size)[paper]
                for one in (weights, weights * self.ballots.is_labelled[neighbours.other])
            )

            def votes(table: str, matrix: Matrix = matrix) -> Floats:
                return pick(matrix @ tables[table], paper, column)

            chosen = votes("keywords")
            columns |= {
                f"keywords.{name}": np.where(labelled > 0, ratio(chosen, labelled), -1),
                f"extracted.{name}": np.where(total > 0, ratio(votes("extracted"), total), -1),
                f"paper.{name}": total,
            }
            if name == "all":
                hits, expected = votes("hits"), votes("expected")
                columns |= {
                    "keywords.weight": chosen,
                    "keywords.unsaid": ratio(chosen - hits, labelled),
                    "keywords.lift": np.log((hits + 0.02) / (expected + 0.02)),
                    "keywords.surplus": np.log((chosen + 0.02) / (expected + 0.02)),
                    "extracted.titles": ratio(votes("titles"), total),
                    "extracted.said": ratio(votes("said"), total),
                    "paper.labelled": labelled,
                }
        for name in ("keywords", "extracted"):
            best = group_max(paper, columns[f"{name}.all"], size)[paper]
            columns[f"{name}.of best"] = ratio(np.maximum(columns[f"{name}.all"], 0), best)
        return columns

    def _collection(self, paper: Ints, column: Ints) -> Columns:
        """Over all papers but itself and its duplicates."""
        copies, ballots = self.neighbours.copies, self.ballots
        others = {
            name: ballots.totals[name][column] - pick(copies @ table, paper, column)
            for name, table in ballots.tables.items()
        }
        papers = (ballots.collection.size - np.diff(copies.indptr))[paper]
        labelled = (ballots.is_labelled.sum() - copies @ ballots.is_labelled.astype(np.float64))[
            paper
        ]
        return {
            "collection.lift": np.log((others["hits"] + 0.7) / (others["expected"] + 0.7)),
            "collection.surplus": np.log((others["keywords"] + 0.7) / (others["expected"] + 0.7)),
            "collection.expected": others["expected"],
            "collection.chosen": np.where(labelled > 0, others["keywords"] / (labelled + 50), -1),
            "collection.unsaid": (others["keywords"] - others["hits"]) / (labelled + 50),
            "spread.said": others["said"] / (papers + 50),
            "spread.papers": others["said"],
            "spread.chance": (others["extracted"] + 0.1) / (others["said"] + 1),
            "spread.titles": (others["titles"] + 0.3) / (others["said"] + 1),
        }

    @cached_property
    def _reference_titles(self) -> tuple[Ints, Keys, Ints]:
        """How many each paper has; their phrases, mixed with the paper; the titles with each."""
        titles = [
            [Context(one.title) for one in paper.references[:_MOST_REFERENCES] if one.title]
            for paper in self.analysis.papers
        ]
        sizes = np.array(list(map(len, titles)), dtype=np.intp)
        words = ContextWords.of([one for own in titles for one in own])
        paper = np.repeat(np.arange(len(sizes)), sizes)
        starts, found = np.flatnonzero(words.is_content(np.arange(len(words.key)))), []
        for length in range(1, _TITLE_PHRASE_WORDS + 1):
            starts = starts[words.key[starts + length - 1] > EDGE]
            keys, title = words.span_keys(starts, starts + length), words.context[starts]
            found.append(mix(keys, paper[title])[distinct(mix(keys, title))[0]])
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        return sizes, keys, np.append(counts, 0)
