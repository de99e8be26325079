"""The manual's links lead somewhere, and its lists are whole."""

import re

from django.core.management import get_commands

from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = ["blockfall", "site_config", "bench", "tests", "deploy"]
MOST_WORDS = 28_000


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}


def test_every_link_has_its_page_and_heading():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        prose = re.sub(r"`[^`\n]*`", "", page.read_text())
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_every_page_and_heading_that_the_source_names_exists():
    files = [*ROOT.iterdir(), *(ROOT / ".ci").iterdir()]  # Not the tools that CI installs there.
    files += [path for name in SOURCES for path in (ROOT / name).rglob("*")]
    named = {
        (path, *found)
        for path in files
        if path.is_file() and path.suffix != ".pyc"
        for found in re.findall(
            r"(?<![\w/])(docs/[\w-]+\.md)#?([\w-]*)", path.read_text(errors="replace")
        )
    }
    assert len(named) > 50
    broken = [
        f"{path.relative_to(ROOT)}: {name}#{anchor}"
        for path, name, anchor in sorted(named)
        if not (ROOT / name).exists() or anchor not in anchors_of(ROOT / name)
    ]
    assert broken == []


def test_git_ignores_the_backups_that_the_manual_makes():
    """Its commands run in a clone, and each of these files holds secrets."""
    text = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("club", "operations"))
    made = set(re.findall(r"(?:backup|>|cp \.env) (blockfall[\w-]*\.\w+)", text))
    assert len(made) == 3
    assert {f"/{name}" for name in made} <= set((ROOT / ".gitignore").read_text().split())


def test_the_manual_is_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= MOST_WORDS


def test_the_readme_has_the_lines_of_the_hosts_guide():
    """tests/packaging runs the guide's."""

    def lines(text):
        code = "".join(re.findall(r"```python\n(.+?)```", text, re.DOTALL))
        return [line for line in code.splitlines() if line and not line.startswith("#")]

    opening = (ROOT / "docs/hosting.md").read_text().split("\n## ")[1]
    assert lines(PAGES[0].read_text()) == lines(opening) != []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_is_listed():
    page = (ROOT / "docs/operations.md").read_text()
    listed = set(re.findall(r"^\| \[`(\w+)", page, re.MULTILINE))
    own = {name for name, app in get_commands().items() if app in ("blockfall", "site_config")}
    assert listed == own


def test_no_table_has_lost_its_line_breaks():
    lines = [line.strip() for page in PAGES for line in page.read_text().splitlines()]
    assert [line for line in lines if "|---|" in line and line.strip("|-")] == []
