"""`make generate`."""

import sys

from fixtrig_dev.generate import stale_files
from fixtrig_dev.generate.copies import Refused
from fixtrig_tools import project

try:
    for path, text in stale_files().items():
        path.write_text(text, encoding="utf-8")
        print("rewrote", path.relative_to(project.CHECKOUT))
except Refused as error:
    sys.exit(str(error))
