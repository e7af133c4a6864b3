"""The static site, rendered from builds/, the Markdown in content/ and mkdocs.yml. It never scores."""
