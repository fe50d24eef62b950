"""Stops a frozen copy that did not come through manifest.py, before any native code runs.

Such a copy has its native code at any even address, where it faults or gives wrong numbers. The
manifest aligns the code, and adds an empty module to say so.
"""

import sys

if str(sys.modules["fixtrig"].__path__).startswith(".frozen/"):
    try:
        __import__("fixtrig._aligned")
    except ImportError:
        raise ImportError(  # noqa: B904, as MicroPython may warn of "from"
            "fixtrig was frozen without its manifest, so it could crash; take it out of modules/ "
            'and add to your own manifest: include("path/to/fixtrig/manifest.py")'
        )
