"""The shipped catalogues are whole and current. After a change of words, run `make messages`."""

from pathlib import Path

import allauth
import django
import pytest
from django.template.loader import render_to_string

from tests.language.catalogues import KEPT, SOURCES, po_path, read_mo, read_po, shipped_languages

each_catalogue = pytest.mark.parametrize(
    ("package", "language"), [(p, language) for p in SOURCES for language in shipped_languages()]
)
# Parts of the admin's own frame, which our pages in the admin repeat.
BORROWED = {"Home", " By %(filter_title)s "}


def msgids(messages):
    return {key[0] if isinstance(key, tuple) else key for key in messages}


@each_catalogue
def test_every_message_is_translated_and_no_other(source_messages, package, language):
    assert msgids(read_po(po_path(package, language))) == msgids(source_messages[package])


@each_catalogue
def test_placeholders_and_tags_are_kept(source_messages, package, language):
    source = source_messages[package]
    for key, text in read_po(po_path(package, language)).items():
        if key in source:
            assert sorted(KEPT.findall(text)) == sorted(KEPT.findall(source[key])), text


@each_catalogue
def test_the_compiled_catalogue_is_current(package, language):
    po = po_path(package, language)
    assert read_mo(po.with_suffix(".mo").read_bytes()) == read_po(po)


@pytest.mark.parametrize("language", shipped_languages())
def test_the_app_and_the_site_agree(language):
    app, site = (read_po(po_path(package, language)) for package in SOURCES)
    assert {key for key in app.keys() & site.keys() if app[key] != site[key]} == set()


def test_no_message_is_also_djangos_or_allauths(source_messages):
    """All apps share one catalogue, where the first to translate a word does so for the rest."""
    theirs = set()
    for library in (django, allauth):
        for mo in Path(library.__file__).parent.glob("**/locale/fr/LC_MESSAGES/django.mo"):
            theirs |= msgids(read_mo(mo.read_bytes()))
    ours = set().union(*map(msgids, source_messages.values()))
    assert ours & theirs == BORROWED


def test_a_french_duel_does_not_start_with_the_admins_word(settings):
    settings.LANGUAGE_CODE = "fr"
    assert '"go">Partez<' in render_to_string("blockfall/game/words.html")
