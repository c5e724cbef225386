"""The formula language: its tree, its operations, and how a formula is evaluated and typeset."""

# The operations' rules call the modules beside this one, which in turn look the operations up. Filling the registry
# first makes any of those modules safe to import alone.
from exgen.formula import operations as operations
