# Publishes the site each day, since pages go stale without a commit.
# GitHub switches off a scheduled workflow after 60 idle days. This one is a file of its own, so that
# checking and publishing go on even then.
name: Knowledge site, daily

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  start:
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - run: gh workflow run okf.yml --repo "$GITHUB_REPOSITORY" --ref "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
