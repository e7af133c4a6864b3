# Ordinary settings of Material for MkDocs.
site_name: Leaderboards
site_url: !ENV SITE_URL # the workflow sets it; on another host, write the address here
theme:
  name: material
  language: en
