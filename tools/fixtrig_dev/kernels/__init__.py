"""The kernels that only lib/ uses. fixtrig_compiler.kernels has the rest, and the rules."""
