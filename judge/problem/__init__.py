"""A folder and its spec -> Problem, with errors that name file and line."""
