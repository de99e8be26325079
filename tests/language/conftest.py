import pytest

from tests.language import catalogues


@pytest.fixture(scope="package")
def source_messages(tmp_path_factory):
    """{package: its messages, as the source has them}"""
    return {
        package: catalogues.english(catalogues.extract(package, tmp_path_factory.mktemp(package)))
        for package in catalogues.SOURCES
    }
