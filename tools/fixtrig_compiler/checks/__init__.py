"""`@fast` on CPython: the function runs as Python, but raises wherever built code would."""
