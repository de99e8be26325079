"""A pseudo-language: every marked word in Cyrillic letters, and a third longer.

It passes for Russian, in which Django's own words have no Latin letters either.
"""

import json
import re
import string

from tests.language.catalogues import KEPT, run

LANGUAGE = "ru"
_LETTERS = str.maketrans(
    string.ascii_letters, "абцдефгхийклмнопярстувшжызАБЦДЕФГХИЙКЛМНОПЯРСТУВШЖЫЗ"
)
_HEADER = "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n"


def translate(text):
    def lengthen(word):
        return word[0].translate(_LETTERS) + "э" * (len(word[0]) // 3)

    pieces = KEPT.split(text)
    pieces[::2] = [re.sub(r"(?<![&A-Za-z])[A-Za-z]+", lengthen, each) for each in pieces[::2]]
    return "".join(pieces)


def write_catalogue(messages, folder):
    """`folder` is then fit for `LOCALE_PATHS`."""
    lines = ['msgid ""', f"msgstr {_quoted(_HEADER)}"]
    for key, text in messages.items():
        name, form = key if isinstance(key, tuple) else (key, None)
        if form:
            continue
        context, _, english = name.rpartition("\x04")
        lines += [f"msgctxt {_quoted(context)}"] * bool(context) + [f"msgid {_quoted(english)}"]
        if form is None:
            lines.append(f"msgstr {_quoted(translate(text))}")
        else:
            lines.append(f"msgid_plural {_quoted(messages[name, 1])}")
            lines += [f"msgstr[{n}] {_quoted(translate(messages[name, n]))}" for n in (0, 1)]
    po = folder / LANGUAGE / "LC_MESSAGES/django.po"
    po.parent.mkdir(parents=True)
    po.write_text("\n".join(lines), "utf-8")
    run("msgfmt", "-o", po.with_suffix(".mo"), po)


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)
