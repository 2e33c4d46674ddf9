"""All that follows from a game's rules.py: exhaustive checks, reasons and tables."""
