"""English word lists, and the patterns that are made of a few words."""

import json
import re
from pathlib import Path

from kor.text.signs import HYPHENS, MINUSES, PLUSES
from kor.text.tables import (
    Grammar,
    HyphenRules,
    LabelRules,
    MinorWords,
    Quantities,
    UsageRules,
    word_set,
)

_DATA = Path(__file__).parents[2] / "data"
VECTORS_PATH = _DATA / "vectors.npz"
VERBS_PATH = _DATA / "verbs.txt"
NAMES_PATH = _DATA / "names.txt"

STOP_WORDS = frozenset(json.loads((_DATA / "tagger" / "lexemes.json").read_bytes())["stop_words"])
"""These are spaCy's, as they were when the models were trained."""
# spaCy's stop words include nouns and adjectives ("call", "front", "third") that keyphrases use.
_CONTENT_WORDS = word_set(
    """amount back bottom call empty first front full last move name next part serious side third
    top whole one two three four five six eight nine ten well show go make put take used keep give
    see say made alone former latter least"""
)
_CITATION_WORDS = word_set("al et etc cf vs ie eg fig figs eq eqs")
FUNCTION_WORDS = (STOP_WORDS - _CONTENT_WORDS) | _CITATION_WORDS

_UNSAID = word_set("and the")
_MINOR = word_set("a an and by for in of on the to with")
MINOR_WORDS = MinorWords(
    in_acronyms=_MINOR,
    in_headings=word_set("and for in is of or s the to"),
    in_keys=_UNSAID,
    in_qualifiers=_UNSAID | {"of"},
    in_queries=_MINOR | {"et", "al"},
    in_phrases=word_set("of and in for to on by as at with from against per"),
)

GRAMMAR = Grammar(
    genitive="of",
    article="the",
    byline="by",
    conjunction="and",
    suffix_words=word_set(
        """based aware driven oriented induced mediated like specific related dependent centric
        level enabled assisted resistant tolerant responsive associated treated derived infected"""
    ),
    compound_endings=("ed", "ing", "ent", "ant", "ive", "like", "specific", "free", "rich"),
    eponymous=word_set(
        """disease syndrome lymphoma sarcoma palsy thyroiditis ophthalmopathy orbitopathy esophagus
        oesophagus encephalopathy phenomenon alpha kappa law theorem lemma equation inequality
        test"""
    ),
)

_NEVER_AFTER_SIGN = re.compile(
    rf"""[^\s)\],.;:/?!"”] | [ \t]*[\r\n]              # a dash, or a word split at a line's end
    | \ (?:an?|the)\b                                # "ADHD- a review"
    | \ (?:associated|based|dependent|derived|driven|free|induced|infected|like|mediated|negative
        |positive|related|specific|treated)\b        # "HIV- infected"
    | (?:(?:,\ |/)\w{{1,30}}[{HYPHENS}]){{0,6}}       # "Th1-, Th2- and Th17-type"
        (?:/|,?\ (?:and|or|to|vs\.?|versus|and/or|&)\ )
        \w{{1,30}}[{HYPHENS}](?![\w-]{{1,20}}(?:[{PLUSES}{MINUSES}]|-(?!\w)))\w
    """,
    re.VERBOSE | re.IGNORECASE,
)
HYPHEN_RULES = HyphenRules(
    prefixes=word_set(
        """anti bi bio co cross de ex extra high hyper hypo in inter intra long low macro micro mid
        mono multi nano non of off on one out over peri poly post pre pro re real self semi short
        sub super the trans tri two un under uni up well"""
    ),
    never_after_sign=_NEVER_AFTER_SIGN,
    compound_soon=re.compile(r"(?:, \w+-){0,6},? (?:and|or|than|but) (?:\w+ ){1,2}\w+-[a-z]{3}"),
)

QUANTITIES = Quantities(
    numbers=word_set(
        """first second third fourth fifth sixth seventh eighth ninth tenth half dozens hundreds
        thousands millions billions today yesterday tomorrow decades january february april june
        july august september october november december monday tuesday wednesday thursday friday
        saturday sunday"""
    ),
    units=word_set(
        """ms seconds second min minutes minute h hours hour days day weeks week months month years
        year decade century centuries percent dollars euros nm mm cm km meters metres miles mg g kg
        ml µg μg µm μm kb mb gb tb hz khz mhz ghz db"""
    ),
    counting_words=word_set("few last many next past recent several"),
)

LABEL_RULES = LabelRules(
    linked=r"(.+) (?:of|with) (?:the )?(.+)",
    list_openers=("and ", "or ", "& "),
    kind_openers=("type ",),
)

USAGE_RULES = UsageRules(
    has_tagger=True,
    verbs_path=VERBS_PATH,
    names_path=NAMES_PATH,
    irregular_pasts=word_set(
        """bit bore bound dove drove fell felt found ground lay left rose saw shot spoke stole
        wound"""
    ),
    participle_endings=("ed",),
    before_verbs=word_set(
        "can cannot could he may might must shall she should they we who will would"
    ),
    before_nouns=word_set("a an at by for from in into its of on our the their with without"),
    infinitive_marker="to",
    before_marker_and_noun=word_set(
        """access addiction addition alternative attention attributable attributed compared contrast
        damage due exposed exposure exposures linked owing proximity related relation relative
        resistance resistant respect response responses sensitive sensitivity similar tolerance"""
    ),
    personal_titles=word_set("dr mr mrs ms prof professor"),
    other_as_modifiers=word_set(
        """current deep fast fine firm forward general good hard kind lean light long major mean
        minor net novel objective overall plain present principal relative right sound swift"""
    ),
)
