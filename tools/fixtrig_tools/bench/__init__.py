"""`fixtrig bench`: what is measured, how, and the report."""
