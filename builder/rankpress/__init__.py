"""rankpress turns recorded model answers into a versioned, static leaderboard site."""

__version__ = "0.1.0"
