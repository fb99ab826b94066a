"""What the columns that only a study has mean, for the export's codebook."""

# Taken from a poem's provenance, in this order.
POEM_DETAILS = {
    "method": "The built-in method that wrote the poem.",
    "seed": "The seed that it was drawn with; for a curated poem, its stream's.",
    "signature": "The version, corpus hash and settings: enough to make the poem again.",
    "keywords": "The subjects that its vocabulary was drawn for, as JSON.",
    "template": "What each position allowed, as JSON: a word, a tag, or {} for a content word.",
    "stream": "The Markov stream that it was cut from.",
    "source": "The file that it came from.",
    "log_p": "Its natural log probability under the model.",
    "optimal": "Whether the search proved that no poem scores higher.",
    "gap": "The most, in nats, by which another poem could outscore it.",
    "log_p_per_token": "Its mean natural log probability for each token.",
    "longest_copied_run": "The most consecutive words that it shares with the corpus.",
    "copied_words": "That run.",
    "copied_from": "Where that run stands in the corpus.",
    "rare_word_share": "The share of its words that are rare in the corpus.",
    "type_token_ratio": "Its different words over all its words.",
}
COLUMNS = POEM_DETAILS | {
    "text": "The poem. Empty where its condition's texts are withheld.",
    "translation": "What participants read in the poem's place, if anything.",
    "title": "The poem's title, or that of the work it is from. Participants did not see it.",
    "author": "Its author, where known.",
    "language_code": "The language of `text`.",
    "status": "started, finished, screened_out or withdrawn.",
    "exclusion": "The plan's exclusion rules that the participant broke.",
    "overruled": "The researcher's decision in place of the rules, if any.",
    "failed_checks": "Attention checks that they failed.",
    "consent_version": "The version of the consent text that they agreed to.",
    "trials": "Trials that they answered, without practice and checks.",
    "median_seconds": "Their median time on a trial.",
    "minutes": "From joining to finishing.",
}
