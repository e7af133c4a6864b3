site_name: rankpress example
site_description: Small language models on small tasks, with every score traced to its answer.
theme:
  name: material
  language: en
