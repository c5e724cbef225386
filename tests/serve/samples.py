# L = (2·3 − 1)² = 25, and dL/dw = 2(2·3 − 1)·3 = 30.
SQUARE = """\
title = "A square"

[given]
w = 2
x = 3

[model]
L = "(w*x - 1)^2"

[[ask]]
find = "grad(L, w)"
"""

EXAM = """\
# Agreed with the other lecturer.
title = "Quiz"   # shown on the cover

# A warm-up.
[[question]]
use = "square.toml"
points = 2  # generous

# From last year.
[[question]]
use = "squared-error"
"""

ROSTER = 'Name,Student ID\n"Doe, Jo",101\nAnn Lee,102\n'
