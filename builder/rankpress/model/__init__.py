"""The frozen types that every stage shares, and the error type."""
