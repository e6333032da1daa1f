"""Find RIS's type for the name that a database or a manager gives to a kind of publication."""

import re
from collections.abc import Iterable
from functools import lru_cache

from citegraph.paper import Original
from citegraph.readers.files.rows import column_key

# The names are `column_key`s.
_NAMES = {
    "JOUR": "journalarticle article review reviewarticle researcharticle articleinpress editorial "
    "editorialmaterial letter note erratum shortsurvey datapaper journal j",
    "EJOUR": "electronicarticle journalelectronic",
    "MGZN": "magazinearticle",
    "NEWS": "newspaperarticle",
    "BOOK": "book bookwhole b",
    "EDBOOK": "editedbook bookedited",
    "EBOOK": "electronicbook",
    "CHAP": "booksection bookchapter chapter incollection inbook",
    "ECHAP": "electronicbooksection",
    "CPAPER": "conferencepaper proceedingspaper conferenceproceedingsarticle proceedingsarticle "
    "conferenceitem proceeding inproceedings c",
    "CONF": "conferenceproceedings conferenceproceeding",
    "THES": "thesis dissertation dissertationthesis dissertationthesisunpublished phdthesis "
    "mastersthesis",
    "RPRT": "report techreport workingpaper",
    "GOVDOC": "governmentdocument",
    "STAND": "standard",
    "PAT": "patent p",
    "ELEC": "webpage electronicsource",
    "BLOG": "blog blogpost",
    "DATA": "dataset",
    "COMP": "computerprogram software",
    "MANSCPT": "manuscript",
    "UNPB": "unpublishedwork unpublishedmaterial unpublished preprint",
    "ENCYC": "encyclopedia encyclopediaarticle",
    "DICT": "dictionary dictionaryentry",
    "SER": "serial",
    "PAMP": "pamphlet",
    "GRANT": "grant",
    "BILL": "bill",
    "CASE": "case",
    "STAT": "statute",
    "HEAR": "hearing",
    "MAP": "map",
    "ART": "artwork",
    "MPCT": "filmorbroadcast film motionpicture tvbroadcast",
    "ADVS": "audiovisualmaterial",
    "VIDEO": "videorecording",
    "SOUND": "audiorecording soundrecording radiobroadcast podcast",
    "SLIDE": "presentation",
    "PCOMM": "personalcommunication interview",
    "ICOMM": "email forumpost instantmessage",
    "DBASE": "onlinedatabase",
    "GEN": "generic document misc",
}
_TYPES = {name: code for code, names in _NAMES.items() for name in names.split()}
# Repositories have types such as "info:eu-repo/semantics/doctoralThesis" and "Tesis de maestría".
_THESIS = re.compile(
    r"(?:\b|master|doctoral|bachelor|phd)(?:thesis|theses)\b|\bdissert|\b(?:tesis?|tese|thèse)\b"
    r"|\b(?:master|bachelor|diplom|doktor)arbeit|resource_type/c_(?:46ec|db06|bdcc|7a1f)",
    re.I,
)


def thesis_originals(types: Iterable[str]) -> tuple[Original, ...]:
    """Return what has a repository's item written back as a thesis, if its types say it is one."""
    theses = " ".join(filter(_THESIS.search, types))
    if not theses:
        return ()
    from citegraph.readers.cleanup.theses import degrees_in  # its patterns are slow to compile

    degrees = [("M3", name) for name in degrees_in(theses)[:1]]
    return (Original("ris", (("TY", "THES"), *degrees)),)


@lru_cache(maxsize=256)
def ris_type(name: str) -> str:
    """Return the type, or "" for an unknown name. Web of Science gives several names at once."""
    codes = [_TYPES[key] for key in map(column_key, re.split("[;|]", name)) if key in _TYPES]
    return "CHAP" if "CHAP" in codes else next(iter(codes), "")
