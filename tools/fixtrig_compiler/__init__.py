"""The compiler behind `@fast`, and the kernels that it shares with the library."""
