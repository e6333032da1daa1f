"""Find RIS's type for the name that a database or a manager gives to a kind of publication."""

import re
from functools import lru_cache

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


@lru_cache(maxsize=256)
def ris_type(name: str) -> str:
    """Return the type, or "" for an unknown name. Web of Science gives several names at once."""
    codes = [_TYPES[key] for key in map(column_key, re.split("[;|]", name)) if key in _TYPES]
    return "CHAP" if "CHAP" in codes else next(iter(codes), "")
