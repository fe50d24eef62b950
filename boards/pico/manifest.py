include("stock/manifest.py")
include("../../manifest.py")
