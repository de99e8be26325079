import re
from base64 import b64decode
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from blockfall.solo import inlining, views


def source_at(address):
    return b64decode(address.partition(",")[2]).decode()


def test_every_import_is_in_the_file_and_nothing_else_in_a_module_changes():
    modules = inlining.module_addresses(views.SCRIPT)
    assert {"blockfall/js/rules/moves.js", "blockfall/js/view/board.js"} < set(modules)
    imports = re.compile(r'(?<=from ")[^"]+(?=";)')
    for name, address in modules.items():
        code = source_at(address).removesuffix(f"//# sourceURL={name}\n")
        assert set(imports.findall(code)) <= set(modules)
        assert imports.sub("", code) == imports.sub("", Path(finders.find(name)).read_text())


def test_the_style_sheets_need_no_other_file():
    for name in views.SHEETS:
        assert not re.search(r"@import|url\(", source_at(inlining.sheet_address(name)))


@pytest.mark.parametrize("controls", ["{", '{"das": -1}', '{"keys": {"left": ["</script>"]}}'])
def test_bad_controls_are_refused_in_plain_text(client, controls):
    response = client.get("/solo/blockfall.html", {"controls": controls})
    assert response.status_code == 400
    assert response["Content-Type"].startswith("text/plain")
    assert "These controls cannot be read" in response.text
