"""Research notes and errata: the owner's Markdown about a build.

note_files.py finds the notes and their builds, scanning.py finds their calls and queries, and writing.py
puts in the results: from calls.py and quotes.py, and from query_blocks.py, which has queries.py run the SQL.
first_version.py drafts a note. front_matter.py and links.py serve notes and errata.py alike.
"""
