"""The hot steps of ten programs, which `fixtrig bench` times and the examples import."""
