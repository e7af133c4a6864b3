"""Structured answers: finding the payload, parsing it safely, and the files that schemas include."""
