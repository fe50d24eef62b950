"""Getting MicroPython images: built from sources, or downloaded."""
