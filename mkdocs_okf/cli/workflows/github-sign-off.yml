# Signs off a page when someone who may write to the repository opens the issue that the site's
# "Sign off" button prepares. Delete this file, and the button goes.
# The issue's text is untrusted, so only `okf` reads it, from the event's file.
name: Sign off a page

on:
  issues:
    types: [opened]

permissions: {}

env:
  OKF_INSTALL_FROM: @SOURCE@
  OKF_BUNDLE: @BUNDLE@
  OKF_CONFIG: @CONFIG@

jobs:
  sign-off:
    if: "contains(github.event.issue.body, 'okf-sign-off: 1')"
    runs-on: ubuntu-latest
    permissions:
      actions: write  # to publish the site
      contents: write
      issues: write
      pull-requests: write  # if the branch is protected
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      AUTHOR: ${{ github.event.issue.user.login }}
      ISSUE: ${{ github.event.issue.number }}
    steps:
      - name: Check that the author may write to the repository
        run: |
          may=$(gh api "repos/$GH_REPO/collaborators/$AUTHOR/permission" --jq .permission || true)
          if [ "$may" != admin ] && [ "$may" != write ]; then
            echo "Only people who may write to this repository can sign off." > "$RUNNER_TEMP/result"
            exit 1
          fi
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: @INSTALL@
      - name: Sign off
        run: >-
          okf verify "$OKF_BUNDLE" --config "$OKF_CONFIG" --github-event "$GITHUB_EVENT_PATH"
          --no-log > "$RUNNER_TEMP/result" 2>&1
      - name: Commit and publish
        run: |
          git diff --quiet && exit 0
          gh auth setup-git
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --all --message "Sign off a page as $AUTHOR (#$ISSUE)"
          for attempt in 1 2 3; do
            if git push origin "HEAD:$GITHUB_REF_NAME"; then
              echo "It is committed, and the site is being published." >> "$RUNNER_TEMP/result"
              gh workflow run okf.yml --ref "$GITHUB_REF_NAME"
              exit 0
            fi
            git pull --rebase origin "$GITHUB_REF_NAME" || { git rebase --abort; break; }
          done
          git push origin "HEAD:refs/heads/okf-sign-off-$ISSUE"
          echo "It counts once the branch okf-sign-off-$ISSUE is merged." >> "$RUNNER_TEMP/result"
          gh pr create --head "okf-sign-off-$ISSUE" --base "$GITHUB_REF_NAME" \
            --title "Sign off a page as $AUTHOR" --body "From #$ISSUE." >> "$RUNNER_TEMP/result"
      - name: Close the issue with the result
        if: always()
        env:
          STATUS: ${{ job.status }}
        run: |
          reason=completed
          if [ "$STATUS" != success ]; then
            reason="not planned"
            echo "The sign-off did not go through; the workflow's log says more." >> "$RUNNER_TEMP/result"
          fi
          sed 's/^/    /' "$RUNNER_TEMP/result" | gh issue comment "$ISSUE" --body-file -
          gh issue close "$ISSUE" --reason "$reason"
