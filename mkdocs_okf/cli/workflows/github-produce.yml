# Brings the bundle up to date each night, and proposes what changed as a pull request.
# In the repository's settings, under Actions, allow workflows to create pull requests.
name: Knowledge site, nightly update

on:
  schedule:
    - cron: "41 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: okf-produce

env:
  OKF_INSTALL_FROM: @SOURCE@
  OKF_BUNDLE: @BUNDLE@
  OKF_CONFIG: @CONFIG@
  OKF_DRIVERS: @DRIVERS@

jobs:
  produce:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "$OKF_INSTALL_FROM" $OKF_DRIVERS
      - name: Produce
        run: @PRODUCE@
        env:
          DATABASE_URL: ${{ secrets.DATABASE_URL }}
      - name: Propose the changes
        if: ${{ !cancelled() }}  # one unreadable table fails the run, but the rest is written
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --all -- "$OKF_BUNDLE"
          git diff --cached --quiet && exit 0
          gh auth setup-git
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --message "Bring the produced pages up to date"
          if git rev-parse --quiet --verify origin/okf-produce > /dev/null &&
            git log --format=%an HEAD..origin/okf-produce | grep -qvx 'github-actions.bot.'; then
            echo "A person has committed to okf-produce; merge or delete that branch."
            exit 1
          fi
          git push --force origin HEAD:refs/heads/okf-produce
          [ -n "$(gh pr list --head okf-produce --json number --jq '.[].number')" ] ||
            gh pr create --head okf-produce --base "$GITHUB_REF_NAME" \
              --title "Bring the produced pages up to date" --body "log.md lists the changes."
