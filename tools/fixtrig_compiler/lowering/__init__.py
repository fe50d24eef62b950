"""Lowering to the IR: users' functions from their analysis, and low-level ones from their source.

`statements.lower` lowers a user's function. It creates one `context.Context`, which holds the
analysis, the builder and the locals. The other modules are plain functions that take that context:

- `statements.lower_statement` has a case for each statement. It uses `assignments`, and `loops`
  with its `iterators`.
- `expressions.lower_expression` has a case for each expression. It uses `integers`, `conditions`,
  `items`, `displays`, `calls` and `comprehensions`.

To lower a part of its own node, a function calls `context.expression` or `context.statements`.
That is how the modules recurse without importing each other in a cycle.

`low_level` stands apart. It compiles the dialect of the kernels and of LLVM's runtime.
"""
