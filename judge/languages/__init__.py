"""Source -> job: the table of languages, their toolchains, and sources made ready to build."""
