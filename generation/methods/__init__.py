"""The ways of writing a poem. Each module has `prepare(model, settings)` and `write(request)`.

`prepare` refuses settings that the corpus cannot meet, and learns all that `write` will need.
"""
