# Ordinary settings of Material for MkDocs.
site_name: Leaderboards
# site_url: https://OWNER.github.io/REPOSITORY/
theme:
  name: material
  language: en
