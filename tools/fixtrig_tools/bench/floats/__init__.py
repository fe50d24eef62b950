"""The steps in examples/steps as a careful user would write them with floats."""
