"""Turning the user's modules into what a board loads, with each @fast function compiled."""
