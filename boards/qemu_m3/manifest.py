include("../../manifest.py")
