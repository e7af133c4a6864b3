"""The only part of rankpress that uses the network, and the sampling of answers for review."""
