"""The typed IR: its values and operations, and the tools that build, rewrite and check it.

It is structured, as Python is: blocks nest, and a jump names the construct that it leaves. A
temporary is assigned once. A variable may be assigned often, and only `Get` and `Set` touch it.
"""
