"""The views of a graded class. None holds more than a few whole results at once."""
