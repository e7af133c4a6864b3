"""Research notes: Markdown pinned to a build, with calls that embed that build's figures.

reading.py finds and pins them, scanning.py finds their calls, calls.py works those out, and drafting.py
writes a first version of one. pages/notes.py puts them into the site.
"""
