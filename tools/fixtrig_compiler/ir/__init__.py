"""The typed IR: its values and operations, a builder, a printer and a verifier.

It is structured, as Python is: blocks nest, and a jump names the construct that it leaves. A
temporary is assigned once. A variable may be assigned often, and only `Get` and `Set` touch it.
"""
