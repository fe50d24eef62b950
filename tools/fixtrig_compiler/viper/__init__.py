"""The viper back end: the plain, portable one, for other chips and for `--source`.

It writes only forms that every release of MicroPython's compiler gets right, from 1.23 on.

`backend` runs these steps on a file:

1. `pipeline` lists the passes that optimise the IR.
2. `function` visits each operation, and builds a `tree` through an `emitter`. Its parts are
   `loops`, `integers`, `objects`, `buffers` and `safepoints`.
3. `forwarding` and `slots` make the tree's locals few, `printer` writes its text, and `frames`
   adds a stack probe if its frame is large.
4. `wrappers` binds each function to the user's name for it.
5. `preamble` defines what the functions share, with the helpers of `support` that they call.
"""
