import os

# The compiler checks its IR after every pass, here and in each command that a test starts.
os.environ["FIXTRIG_VERIFY"] = "1"
