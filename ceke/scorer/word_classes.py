"""The few word classes that tell junk from a keyphrase. The scorer learns them from the tagger."""

import numpy as np

from kor.analysis import Analysis
from kor.arrays import Ints
from kor.tagging.tagger import ADJECTIVES, NOUNS, TAGS, tag_numbers

OTHER, NOUN, NAME, ADJECTIVE, GERUND, VERB, DETERMINER = range(7)
CLASSES = 7
UNKNOWN = -1


def word_classes(analysis: Analysis) -> Ints:
    """Return each word's class, by its tag."""
    classes = np.full(len(TAGS), OTHER)
    classes[[*NOUNS, *tag_numbers("FW")]] = NOUN
    classes[tag_numbers("NNP", "NNPS")] = NAME
    classes[ADJECTIVES] = ADJECTIVE
    classes[tag_numbers("VBG")] = GERUND
    classes[tag_numbers("VB", "VBP", "VBZ", "VBD", "VBN", "RB", "MD")] = VERB
    classes[tag_numbers("DT", "PRP$")] = DETERMINER
    return classes[analysis.tag]
