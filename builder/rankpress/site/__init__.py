"""The static site, rendered from builds/, the Markdown in content/ and mkdocs.yml. It never scores.

pages/__init__.py says how to add a page.
"""
