"""Extracts, reads and compiles the message catalogues. `make messages` runs this file."""

import gettext
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import programs
from tests.support.programs import ROOT

# Each package has the catalogue of these folders.
SOURCES = {"blockfall": ["blockfall"], "site_config": ["site_config", "templates"]}
# What a translation must keep as it is: Python's placeholders, the scripts', and HTML tags.
KEPT = re.compile(r"(%(?:\(\w+\))?[sd%]|\{\w+\}|<[^>]+>)")


def run(program, *args):
    return subprocess.check_output([programs.gettext(program), *args])


def po_path(package, language):
    return ROOT / package / "locale" / language / "LC_MESSAGES/django.po"


def shipped_languages():
    return sorted(folder.name for folder in (ROOT / "blockfall/locale").iterdir())


def extract(package, folder):
    """Write a template of the messages in the package's source into `folder`, and give its path."""
    programs.gettext("xgettext")
    left_out = shutil.ignore_patterns("locale", "static", "__pycache__")
    for source in SOURCES[package]:
        shutil.copytree(ROOT / source, folder / source, ignore=left_out)
    (folder / "locale").mkdir()
    command = [sys.executable, "-m", "django", "makemessages", "--locale=en", "--keep-pot"]
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run([*command, "--add-location=file", "-v0"], cwd=folder, env=env, check=True)
    return folder / "locale/django.pot"


def read_mo(data):
    """{key: text}. A key is the English, after any `context\\x04`; a plural's is (that, form)."""
    messages = gettext.GNUTranslations(io.BytesIO(data))._catalog
    return {key: text for key, text in messages.items() if key}


def read_po(path):
    """As `read_mo`: without the messages that are empty or fuzzy."""
    return read_mo(run("msgfmt", "--output-file=-", path))


def english(template):
    """Every message of a template, with the English as its text."""
    filled = template.with_name("english.po")
    text = run("msgen", template).decode()
    filled.write_text(text.replace("nplurals=INTEGER; plural=EXPRESSION", "nplurals=2; plural=n>1"))
    return read_po(filled)


def update(package, template, language):
    po = po_path(package, language)
    if not po.exists():
        po.parent.mkdir(parents=True)
        run("msginit", "--no-translator", f"--locale={language}.UTF-8", "-i", template, "-o", po)
    run("msgmerge", "--quiet", "--no-wrap", "--previous", "-o", po, po, template)
    run("msgattrib", "--no-obsolete", "--no-wrap", "-o", po, po)
    # The date would change with every run.
    po.write_text(re.sub(r'"POT-Creation-Date:.*\n', "", po.read_text("utf-8")), "utf-8")
    sys.stdout.write(f"{po.relative_to(ROOT)}: ")
    sys.stdout.flush()
    run("msgfmt", "--check-format", "--statistics", "-o", po.with_suffix(".mo"), po)


if __name__ == "__main__":
    for package in SOURCES:
        with TemporaryDirectory() as folder:
            template = extract(package, Path(folder))
            for language in sys.argv[1:] or shipped_languages():
                update(package, template, language)
