site_name: rankpress example
site_description: Small language models on small tasks, with every score traced to its answer.
site_url: !ENV SITE_URL   # set by the workflow; citations and the sitemap need it
theme:
  name: material
  language: en
