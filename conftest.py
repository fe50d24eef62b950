import gc
import os

# The compiler checks its IR after every pass, here and in each command that a test starts.
os.environ["FIXTRIG_VERIFY"] = "1"
# The compiler makes millions of small objects, and each collection goes through all of pytest's.
gc.set_threshold(100_000)
