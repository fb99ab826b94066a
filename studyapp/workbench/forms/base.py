"""What every form of the workbench has in common."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from userfiles.files import UserFile


class Field(forms.BoundField):
    @property
    def template_name(self) -> str:
        return "workbench/parts/field.html"

    @property
    def methods(self) -> str:
        """The sources of poems that it bears on. The page hides it for the others."""
        return " ".join(getattr(self.field, "methods", ()))


class Form(forms.Form):
    bound_field_class = Field
    template_name = "workbench/parts/form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UserFile]:
        if not data:
            super().clean(None)
        return [user_file(forms.FileField.clean(self, file)) for file in data or ()]


def user_file(upload: UploadedFile) -> UserFile:
    return UserFile(upload.name or "upload", upload.read())
