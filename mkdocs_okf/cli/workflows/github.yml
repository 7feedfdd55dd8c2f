# Checks pull requests, and publishes the site to GitHub Pages.
# In the repository's settings, under Pages, set the source to "GitHub Actions".
# A site on Pages is public, even if the repository is private.
name: Knowledge site

on:
  pull_request:
  pull_request_review:  # an approval can be what the check waits for
  push:
  workflow_dispatch:  # okf-daily.yml starts it this way

permissions:
  contents: read

env:
  OKF_INSTALL_FROM: @SOURCE@
  OKF_BUNDLE: @BUNDLE@
  OKF_CONFIG: @CONFIG@

jobs:
  check:
    if: github.event.pull_request
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # --since reads the history
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: @INSTALL@
      - name: Check what this pull request introduces
        run: >-
          okf check "$OKF_BUNDLE" --config "$OKF_CONFIG"
          --since "origin/$BASE" --github-event "$GITHUB_EVENT_PATH" --fail-on warning --format github
        env:
          BASE: ${{ github.event.pull_request.base.ref }}
          GH_TOKEN: ${{ github.token }}

  build:
    if: >-
      !github.event.pull_request &&
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # the history tells whether a page changed after its review
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: @INSTALL@
      - id: pages
        uses: actions/configure-pages@v5
      - run: mkdocs build --config-file "$OKF_CONFIG" --site-dir "$RUNNER_TEMP/site"
        env:
          OKF_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
