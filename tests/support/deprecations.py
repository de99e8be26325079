"""Makes errors of Django's deprecations in a server. pyproject.toml does the same in pytest."""

import warnings

from django.utils import deprecation


def forbid_deprecations():
    warnings.simplefilter("error", deprecation.RemovedInNextVersionWarning)
    warnings.simplefilter("error", deprecation.RemovedAfterNextVersionWarning)
