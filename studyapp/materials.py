"""Where a study's poems came from, in words: for its methods section and its preregistration."""

from collections import defaultdict

from analysis.wording import listed
from generation.descriptions import phrase, rules
from generation.reading.sources import base_name
from studyapp.protocol import ConditionSpec, Protocol
from studyapp.protocol.conditions import CURATED, CorpusSection

STARTER = (
    "thirteen books of 19th-century English and American verse from Allison Parrish's Gutenberg "
    "Poetry Corpus"
)


def describe_condition(spec: ConditionSpec) -> str:
    if spec.description or spec.method is None:
        return spec.description
    if spec.method == CURATED:
        return "poems that a person cut from a Markov stream, each line an unbroken excerpt"
    return phrase(spec.settings)


def materials(protocol: Protocol) -> list[str]:
    """Sentences on the corpora and the generators. What conditions share is said once."""
    made = [spec for spec in protocol.conditions if spec.method]
    holders = defaultdict(list)
    for spec in made:
        holders[f"the corpus was {_corpus(protocol.corpus_of(spec))}"].append(spec.name)
    for spec in made:
        for clause in rules(spec.settings) if spec.is_generated else ():
            holders[clause].append(spec.name)
    sentences = []
    for clause, names in holders.items():
        if len(names) < len(protocol.conditions):
            clause = f"for {listed([f'“{name}”' for name in names])}, {clause}"
        sentences.append(f"{clause[0].upper()}{clause[1:]}.")
    if protocol.normalise:
        sentences.append("Every poem was set in the same plain typography.")
    elif sum(spec.is_generated for spec in made) > 1:
        sentences.append("One typesetter set the generated poems and the corpus passages alike.")
    return sentences


def _corpus(corpus: CorpusSection) -> str:
    # Only a path's last part, since its folders may name a person.
    names = [base_name(path.rstrip("/\\")) for path in corpus.paths]
    source = f"read from {listed(names, most=5)} (language {corpus.language})" if names else STARTER
    return f"a sample of {corpus.size:,} {corpus.size_unit}, {source}" if corpus.size else source
