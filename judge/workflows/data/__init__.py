"""A problem's tests: generating them, and proving that they and the checker are sound."""
