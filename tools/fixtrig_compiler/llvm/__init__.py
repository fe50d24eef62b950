"""The LLVM back end, for ARM and RV32.

A file's functions become one block of code that needs no relocation. It replaces a viper stub in
what mpy-cross makes of the file. The kernels and the runtime join that block, or have one of their
own if several files share them. `docs/built-code.md` describes the result.

- `backend` runs the whole build, with the passes that `pipeline` lists.
- `entry` writes each function's head, and `writer` visits each operation of its body.
- `integers`, `objects`, `containers`, `calls`, `buffers`, `safepoints` and `primitives` write the
  operations. They share a `function.FunctionBuilder`, which holds an `emitter.Emitter` of text.
- `unit` gathers the functions and the `state` of one block. `machine` and `link` compile it.
- `features` picks the runtime's optional parts, and `escapes` the tuples that go on the stack.
- `preamble` writes the Python that starts the code at import.
- `runtime` is the code that runs on the board. Read `runtime/convention.py` first.
"""
