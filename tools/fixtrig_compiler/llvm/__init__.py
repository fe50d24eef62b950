"""The LLVM back end, for ARM and RV32.

A file's functions, with the kernels and the runtime that they use, become one block of code that
needs no relocation. It replaces a viper stub in what mpy-cross makes of the file.

- `backend` runs the whole build, with the passes that `pipeline` lists.
- `entry` writes each function's head, and `writer` visits each operation of its body.
- `integers`, `objects`, `containers`, `calls`, `buffers`, `safepoints` and `primitives` write the
  operations. They share a `function.FunctionBuilder`, which holds an `emitter.Emitter` of text.
- `unit` gathers the functions and the state of one module. `machine` and `link` compile it.
- `preamble` writes the Python that starts the code at import.
- `runtime` is the code that runs on the board. Read `runtime/convention.py` first.
"""
