import pytest

from tests.support.conformance import EXPECTED, FOLDER


@pytest.fixture(scope="module")
def found(verdicts):
    contents = [(FOLDER / name).read_bytes() for name in EXPECTED]
    return dict(zip(EXPECTED, verdicts(contents), strict=True))


def test_every_game_has_an_expected_verdict():
    assert {path.name for path in FOLDER.glob("*valid-*.json")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_verdict(found, name):
    expected = {key: value for key, value in EXPECTED[name].items() if key != "error"}
    assert {key: found[name].get(key) for key in expected} == expected
