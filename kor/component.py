"""KOR as a spaCy component: `nlp.add_pipe("kor")` fills `doc._.keyphrases` and `doc.spans["kor"]`.

spaCy imports this module whenever it starts, so the rest of the package waits until it is used.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from citegraph.errors import OptionError


@Language.factory(
    "kor",
    default_config={
        "top": 10,
        "window": 10,
        "bias": 0.6,
        "nested_words": False,
        "encoder": "static",
    },
    assigns=["doc._.keyphrases", "doc.spans"],
)
def make_kor(
    nlp: Language, name: str, top: int, window: int, bias: float, nested_words: bool, encoder: str
) -> Callable[[Doc], Doc]:
    """The first line of a text is its title. It needs no other component, and changes no token."""
    from dataclasses import replace

    from citegraph.paper import Paper
    from kor.analysis import analyse
    from kor.encoders.loading import load_encoder
    from kor.keyphrase import Span
    from kor.methods.kor import Kor
    from kor.ranker import Selection
    from kor.selection import keyphrases
    from kor.tagging.tagger import load_tagger

    if top < 1 or window < 2 or not 0 <= bias <= 1:
        raise OptionError("top must be 1 or more, window 2 or more, and bias from 0 to 1")
    ranker = Kor(load_encoder(encoder), window, bias, nested_words)
    Doc.set_extension("keyphrases", default=None, force=True)

    def add_keyphrases(doc: Doc) -> Doc:
        text = doc.text
        title = text[: text.find("\n") + 1]
        if title.rstrip().endswith("-"):
            title = ""  # a wrapped line, not a title
        analysis = analyse([Paper(title=title, abstract=text[len(title) :])], load_tagger())
        shift = {"title": 0, "abstract": len(title)}
        doc._.keyphrases = [
            replace(
                found,
                spans=tuple(
                    Span("text", span.start + shift[span.field], span.end + shift[span.field])
                    for span in found.spans
                ),
            )
            for found in keyphrases(ranker.rank(analysis), Selection(top=top))[0]
        ]
        spans = (
            doc.char_span(span.start, span.end, label=found.phrase, alignment_mode="expand")
            for found in doc._.keyphrases
            for span in found.spans
        )
        doc.spans[name] = [span for span in spans if span is not None]
        return doc

    return add_keyphrases
