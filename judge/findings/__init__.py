"""The records that one workflow hands to its report."""
