"""Reaching a board, real or emulated, and putting the library on it."""
