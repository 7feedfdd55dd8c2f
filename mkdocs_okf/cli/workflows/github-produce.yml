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
@DBT
  OKF_DBT: /tmp/dbt
  OKF_DBT_PACKAGES: @DBT_PACKAGES@
  OKF_DBT_PROJECT: @DBT_PROJECT@
@END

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
@DBT
      - run: python -m venv "$OKF_DBT" && "$OKF_DBT/bin/python" -m pip install $OKF_DBT_PACKAGES
      - name: Build with dbt  # add here the secrets that profiles.yml reads
        run: |
          cd "$OKF_DBT_PROJECT"
          [ ! -e packages.yml -a ! -e dependencies.yml ] || "$OKF_DBT/bin/dbt" deps
          # dbt exits with 1 for a late source or a failed test, and the pages are to show those.
          "$OKF_DBT/bin/dbt" source freshness || [ $? = 1 ]
          "$OKF_DBT/bin/dbt" build || [ $? = 1 ]
          "$OKF_DBT/bin/dbt" docs generate --no-compile || [ $? = 1 ]
@END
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
