"""Every view of the results: terminal, JSON, JUnit and HTML."""
