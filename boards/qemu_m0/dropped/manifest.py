# The wrong way, for the tests: what a port does when the package is dropped into its modules/.
freeze("../../../lib")
