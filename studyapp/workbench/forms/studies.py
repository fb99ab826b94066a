"""Forms for what is done to a study, apart from its design."""

from typing import Any

from django import forms

from generation.languages import check_language
from studyapp.models import Study
from studyapp.workbench.feedback import sentence
from studyapp.workbench.forms.base import FilesField, Form
from userfiles.errors import UserError


class TitleForm(Form):
    title = forms.CharField(
        max_length=200,
        help_text="For you and your report. Participants never see it.",
        widget=forms.TextInput(attrs={"autofocus": True}),
    )


class ProtocolUploadForm(Form):
    protocol = forms.FileField(
        label="Protocol", help_text="A .toml file, as a study's Settings page gives it."
    )
    named = FilesField(
        label="The files that it names", required=False, help_text="You can also add them later."
    )


class CorpusUploadForm(Form):
    prefix = "corpus"
    uploads = FilesField(
        label="Corpus files",
        required=False,
        help_text="Plain text, CSV, xlsx, JSON, XHTML or TEI, or a zip of them.",
    )
    books = forms.RegexField(
        r"^[0-9, ]*$",
        label="Or Project Gutenberg books",
        required=False,
        max_length=500,
        help_text="Their numbers, with commas between.",
        error_messages={"invalid": "Give only the books' numbers, such as 1322, 12242."},
    )
    language = forms.CharField(help_text="A code such as en, es, hi or uk.")

    def clean_books(self) -> list[str]:
        return [f"gutenberg:{n}" for n in self.cleaned_data["books"].replace(",", " ").split()]

    def clean_language(self) -> str:
        try:
            return check_language(self.cleaned_data["language"])
        except UserError as error:
            raise forms.ValidationError(sentence(str(error).removeprefix("language: "))) from error

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["uploads"] or self.cleaned_data["books"]):
            self.add_error("uploads", "Choose a file, or give a book's number.")


class PoemsUploadForm(Form):
    prefix = "poems"
    uploads = FilesField(
        label="Files of poems",
        help_text="A spreadsheet with a column named text, or text files, or a zip of them.",
    )
    name = forms.CharField(
        label="Name of the condition",
        required=False,
        max_length=90,
        help_text="Left empty, it takes the file's name.",
    )


class FileForm(Form):
    file = forms.FileField()


class TargetForm(Form):
    target = forms.IntegerField(
        label="New target", help_text="The change is logged, and the report states it."
    )


class OverruleForm(Form):
    DECISIONS = {"include": True, "exclude": False, "rules": None}
    decision = forms.ChoiceField(
        choices=[("include", "Include"), ("exclude", "Exclude"), ("rules", "Let the rules decide")],
        widget=forms.RadioSelect,
    )
    reason = forms.CharField(help_text="It is logged, and the report states it.")


class ShareForm(Form):
    name = forms.CharField(label="Username")
    role = forms.ChoiceField(
        label="They may", choices=[("view", "View the study"), ("edit", "Edit and run the study")]
    )


class DeleteForm(Form):
    name = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "off"}))

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, prefix="delete")
        self.study = study
        self.fields["name"].label = f"To confirm, type {study.name}"

    def clean_name(self) -> None:
        if self.cleaned_data["name"].lower() != self.study.name:
            raise forms.ValidationError("That is not the study's name, so nothing was deleted.")


class ExportForm(Form):
    private = forms.BooleanField(
        label="Add what is private",
        required=False,
        help_text="Comments, clock times, background answers and panel ids. Never publish it.",
    )
    withhold = forms.MultipleChoiceField(
        label="Leave out the poems' texts of",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="For poems in copyright. Their ratings stay in.",
    )

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data)
        names = [(condition.name, condition.name) for condition in study.protocol.conditions]
        self.fields["withhold"].choices = names  # type: ignore[attr-defined]
