"""The `fixtrig` command. Its flags are public; the modules in this package are not."""
