"""`@fast` on CPython: the function runs as Python, but checks its promises as built code does."""
