"""Gives the unix port a REPL for programs: code in, then its output and any traceback out."""

import io
import json
import sys

names = {}
while line := sys.stdin.readline():
    traceback = io.StringIO()
    try:
        exec(json.loads(line), names)
    except Exception as error:
        sys.print_exception(error, traceback)
    print("\4" + json.dumps(traceback.getvalue()))
