"""The browser page: a thin layer over the Python API, for one person on their own machine."""

from exgen.serve.server import Server

__all__ = ["Server"]
