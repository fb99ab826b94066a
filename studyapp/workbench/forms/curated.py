"""A poem cut from a stream, checked against the rules while its author can still mend it."""

from collections.abc import Iterator
from typing import Any

from django import forms

from generation.languages import words
from studyapp.models import Job
from studyapp.workbench.forms.base import Form
from studyapp.workbench.forms.keys import TextField


class CuratedForm(Form):
    text = TextField(label="Your poem", widget=forms.Textarea(attrs={"rows": 7}), max_length=5000)
    quoting = forms.BooleanField(
        label="Keep the quotation all the same", required=False, widget=forms.HiddenInput
    )

    def __init__(self, stream: Job, language: str, data: Any) -> None:
        super().__init__(data)
        self.stream, self.language = stream, language

    def clean(self) -> None:
        from generation.curated import check_curated  # The other pages need not wait for numpy.

        if self.errors:
            return
        if not self.stream.is_done:
            raise forms.ValidationError("The design has changed, and the stream with it.")
        text = self.cleaned_data["text"]
        for breach in check_curated(text, self.stream.result["text"], self.language):
            self.add_error("text", breach.message)
        for number, source in self._quotations(text):
            self.fields["quoting"].widget = forms.CheckboxInput()
            if not self.cleaned_data["quoting"]:
                self.add_error("text", f"Line {number} is a quotation from {source}.")

    def _quotations(self, text: str) -> Iterator[tuple[int, str]]:
        """Lines that copy more of the corpus than a generated poem may."""
        quoted = self.stream.result["quoted"]
        for number, line in enumerate(text.split("\n"), 1):
            spaced = f" {' '.join(words(line, self.language))} "
            if sources := [source for run, source in quoted if f" {run} " in spaced]:
                yield number, sources[0]
