"""The passes over the IR. `pipeline` gives their order, and each changes a function in place.

They do what needs Python's meaning, or the library's, to be known. The rest is left to LLVM.
"""
