"""The judge without the network: its prompt, its cache key and the reading of its verdicts."""
