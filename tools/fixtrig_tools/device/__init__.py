"""Reaching a board, real or emulated, and putting the library and a project on it."""
