"""Lowering to the IR: users' functions from their analysis, and low-level ones from their source.

`statements.lower` lowers a user's function. It creates one `context.Context`, which holds the
analysis, the builder and the locals. Most other modules are functions that take that context:

- `statements.lower_statement` has a case for each statement. It uses `assignments`, `exceptions`,
  and `loops` with its `iterators` and `ranges`.
- `expressions.lower_expression` has a case for each expression. It uses `arithmetic`,
  `conditions`, `items`, `displays`, `calls`, `comprehensions` and `outlines`.

To lower a part of its own node, a function calls `context.term` or `context.statements`. That is
how the modules recurse without importing each other in a cycle.

An expression gives a term, which `terms` describes. `numbers` turns a term into what its user
needs, with the fast path from `integers`. `storage` keeps one in variables.

`low_level` stands apart. It compiles the dialect of the kernels and of LLVM's runtime.
"""
