# A push to the default branch fetches missing verdicts, records the build, and deploys the site.
# Once, in the repository's settings: Pages > Build and deployment > Source > GitHub Actions.
name: Publish

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions: {}

# Never cancelled, since a run may be paying for verdicts.
concurrency:
  group: publish-${{ github.ref }}
  cancel-in-progress: false

jobs:
  tests:
    permissions:
      contents: read
    uses: ./.github/workflows/tests.yml

  record:
    needs: tests
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # the branch as it is now, with what earlier runs have pushed
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: .github/requirements.txt
      - name: Install rankpress
        run: python -m pip install -r .github/requirements.txt
      - name: Find the site's address
        id: pages
        uses: actions/configure-pages@v6
        continue-on-error: true # while Pages is off, builds are still recorded, and deploy says what to do
      - name: Judge, record and push
        id: publish
        timeout-minutes: 330 # leaves the next step its time within a job's six hours
        env:
          REPOSITORY_IS_PRIVATE: ${{ github.event.repository.private }}
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          # If board.yml names another variable under api_key_env, add a line for it.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: bash .github/publish.sh
      - name: Push the verdicts of an interrupted run
        if: always() && steps.publish.outcome != 'success'
        run: bash .github/publish.sh verdicts
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: record
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
