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
  record:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }} # the branch as it is now, with what earlier runs have pushed
          fetch-depth: 0 # the history of builds/ says which numbers are taken
          ssh-key: ${{ secrets.RANKPRESS_DEPLOY_KEY }} # optional: for a protected branch
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install rankpress
        run: |
          python -m pip install --no-compile uv==0.14.0
          python -m uv pip install --python "$(command -v python)" -r .github/requirements.txt
      - name: Keep rankpress's cache between runs
        # A fork's pull request can read it. It may hold private tests, but never a withheld answer.
        if: github.event.repository.private == false || github.event.repository.allow_forking == false
        uses: actions/cache@v5
        with:
          path: .rankpress/cache
          key: rankpress-${{ github.run_id }}
          restore-keys: rankpress-
      - name: Get an app's token for a protected branch
        id: app
        if: vars.RANKPRESS_APP_ID != ''
        uses: actions/create-github-app-token@v3.2.0
        with:
          client-id: ${{ vars.RANKPRESS_APP_ID }}
          private-key: ${{ secrets.RANKPRESS_APP_KEY }}
          permission-contents: write
      - name: Find the site's address
        id: pages
        uses: actions/configure-pages@v6
        continue-on-error: true # while Pages is off, builds are still recorded, and deploy says what to do
      - name: Judge, record and push
        id: publish
        timeout-minutes: 330 # leaves the next step its time within a job's six hours
        env:
          REPOSITORY_IS_PRIVATE: ${{ github.event.repository.private }}
          APP_TOKEN: ${{ steps.app.outputs.token }}
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          # If board.yml names another variable under api_key_env, add a line for it.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: bash .github/publish.sh
      - name: Renew the app's token, which lasts an hour
        id: renewed
        if: always() && steps.publish.outcome != 'success' && vars.RANKPRESS_APP_ID != ''
        uses: actions/create-github-app-token@v3.2.0
        with:
          client-id: ${{ vars.RANKPRESS_APP_ID }}
          private-key: ${{ secrets.RANKPRESS_APP_KEY }}
          permission-contents: write
      - name: Push the verdicts of an interrupted run
        if: always() && steps.publish.outcome != 'success'
        env:
          APP_TOKEN: ${{ steps.renewed.outputs.token }}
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
