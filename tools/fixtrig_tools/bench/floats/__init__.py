"""The twins of examples/steps, with floats, and the originals of examples/untuned."""
