import pytest

from tests.support.twin import javascript_verdicts, python_verdicts


@pytest.fixture(scope="module", params=["python", "javascript"])
def verdicts(request):
    """Gives the verdicts on a list of files' contents, in each language in turn."""
    return python_verdicts if request.param == "python" else javascript_verdicts
