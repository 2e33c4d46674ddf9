"""Problems in other tools' formats."""
