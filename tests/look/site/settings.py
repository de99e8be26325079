"""The tests' site, inside the pages of a host that has styles, a header and a strict CSP."""

import json
import os
from pathlib import Path

from tests.settings import *  # noqa: F403
from tests.settings import BLOCKFALL, STATICFILES_DIRS, TEMPLATES

HERE = Path(__file__).parent

ROOT_URLCONF = "tests.look.site.urls"
TEMPLATES[0]["DIRS"].insert(0, HERE / "templates")
STATICFILES_DIRS.append(HERE / "static")
BLOCKFALL["THEME"] = json.loads(os.environ["LOOK_THEME"])
