"""The committed counts: the file, the check against it, and the docs' tables that show it."""
