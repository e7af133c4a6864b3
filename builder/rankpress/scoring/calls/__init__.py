"""Tool calls: those that a reply makes, and those that a test expects."""
