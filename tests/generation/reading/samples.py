"""Model-written verse and prose for the readers' tests."""

from textwrap import fill

from generation.corpus import read_corpus
from userfiles.files import UserFile

FERRY = """\
The ferry leaves at seven, and the tide
Is lifting weed along the harbour wall;
A boy has tied his bicycle outside,
And stands to hear the mooring cables fall.

He has no ticket, and he will not go,
But comes each day to watch the engine start;
There must be something that he wants to know
About the way two things are pulled apart."""

KITCHEN = """\
My aunt kept pepper in a café tin,
And salt, she said, was better kept in stone;
She'd "test the weather" when the milk came in,
And talk to it, whenever left alone.

The tin is mine now, dented at the rim,
The stone went to a cousin in the south;
I never had the heart to write to him
And say what taste it leaves inside my mouth."""

ORCHARD = """\
November strips the orchard row by row,
And leaves one apple on the highest bough;
The ladder has been carried down below,
And nobody will climb to fetch it now.

It hangs there like a lamp in someone's hall,
Kept burning for a guest who is delayed;
The wasps are dead that would have made it fall,
The frost will keep the promise that it made."""

POEMS = {"The Ferry": FERRY, "Kitchen Things": KITCHEN, "Last Apple": ORCHARD}
LINES = [line for poem in POEMS.values() for line in poem.split("\n") if line]

PARAGRAPH = (
    "The pieces in this little volume were written over a number of years, for the most part on "
    "the backs of timetables, and their author had no thought of seeing them in print. Mr. Hale "
    "found them in a drawer. He has altered nothing but the spelling, and hopes that the reader "
    "will forgive whatever faults remain in a work that was never revised."
)
WRAPPED = fill(PARAGRAPH, 70)


def file(name, text):
    return UserFile(name, text.encode())


def published(body):
    """As Project Gutenberg wraps a book."""
    return (
        "The Project Gutenberg eBook of Harbour Verses\n\nTitle: Harbour Verses\n\n"
        "Author: A Model\n\n*** START OF THE PROJECT GUTENBERG EBOOK HARBOUR VERSES ***\n\n"
        f"{body}\n\n\n\n*** END OF THE PROJECT GUTENBERG EBOOK HARBOUR VERSES ***\n\n"
        "You may copy this book,\nOr give it away.\n"
    )


def titled(poems=POEMS):
    return "\n\n\n\n\n".join(f"{title.upper()}\n\n\n{text}" for title, text in poems.items())


def read_text(text, name="poems.txt", **options):
    return read_corpus(file(name, text), **options)


def dropped(corpus):
    return {drop.reason: drop.count for report in corpus.report for drop in report.dropped}
