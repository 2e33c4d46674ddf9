"""Every view of the results: terminal, JSON and JUnit."""
