"""The passes over the IR. Each changes a function in place, through `ir.rewriter.Rewriter`.

They do what needs Python's meaning, or the library's, to be known. The rest is left to LLVM.
`catalogue` names them, each back end lists those that it wants, and `pipeline` runs that list.

Every pass expects a function that `ir.verifier` accepts, and promises to leave one that behaves
the same. Its module's docstring gives the rest of its contract: what else it expects, what else it
promises, and what it leaves alone.
"""
