import secrets
from typing import Any

from django import forms
from django.utils.text import normalize_newlines


class TextAreaField(forms.CharField):
    """A browser counts a line break as one character, and then sends two."""

    widget = forms.Textarea

    def to_python(self, value: Any) -> Any:
        return super().to_python(value and normalize_newlines(value))


class FormKeyField(forms.RegexField):
    """Random on each new page, so a view can know a double click or a reload from a new request."""

    def __init__(self) -> None:
        super().__init__(
            r"\A[0-9a-f]{32}\Z",
            required=False,
            initial=lambda: secrets.token_hex(16),
            widget=forms.HiddenInput,
        )
