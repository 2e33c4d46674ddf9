"""Judging again on every save."""
