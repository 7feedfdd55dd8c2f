# Records a sign-off when someone who may write to the repository opens the issue that the site's
# "Sign off" button prepares, and when a pull request that they approved is merged.
# Records a dispute when such a person opens a page's "Report a problem", or labels it okf-dispute.
# Delete this file, and the button goes.
#
# The key is a secret of the environment okf-sign-off, which only the default branch may use. The
# job that has it runs none of the site's code. An issue's text is untrusted, so only `okf` reads it.
name: Sign off

on:
  issues:
    types: [opened, labeled]
  push:

permissions: {}

env:
  OKF_INSTALL_FROM: @SOURCE@
  OKF_BUNDLE: @BUNDLE@
  OKF_CONFIG: @CONFIG@

jobs:
@OVERLAY
  render:
    if: >-
      github.event.action == 'opened' && contains(github.event.issue.body, 'okf-sign-off: 1') ||
      github.event_name == 'push' &&
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: @INSTALL@
      - name: Render the pages, as they are and as they were approved
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          okf verify "$OKF_BUNDLE" --config "$OKF_CONFIG" --github-event "$GITHUB_EVENT_PATH" \
            --save-pages "$RUNNER_TEMP/pages.json"
      - uses: actions/upload-artifact@v5
        with:
          name: pages
          path: ${{ runner.temp }}/pages.json
          retention-days: 1

@END
  sign-off:
@OVERLAY
    needs: render
@END
    if: >-
      !cancelled() && (
      (github.event.action == 'opened' || github.event.label.name == 'okf-dispute') &&
      contains(github.event.issue.body, 'okf-report: 1') ||
      github.event.action == 'opened' && contains(github.event.issue.body, 'okf-sign-off: 1') ||
      github.event_name == 'push' &&
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
    runs-on: ubuntu-latest
    environment: okf-sign-off
    permissions:
      actions: write  # to publish the site
      contents: write
      issues: write
      pull-requests: write  # if the branch is protected, and the key may not push to it
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      AUTHOR: ${{ github.event.issue.user.login }}
      ISSUE: ${{ github.event.issue.number }}
      IS_REPORT: "${{ contains(github.event.issue.body, 'okf-report: 1') }}"
    steps:
      - name: Check that the issue's author may write to the repository
        if: github.event_name == 'issues' && env.IS_REPORT != 'true'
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
      - run: python -I -m pip install "$OKF_INSTALL_FROM"
@OVERLAY
      - uses: actions/download-artifact@v6
        if: env.IS_REPORT != 'true'
        with:
          name: pages
          path: ${{ runner.temp }}/pages
@END
      - name: Sign off, or dispute
        env:
          OKF_SIGNING_KEY: ${{ secrets.OKF_SIGNING_KEY }}
          GH_TOKEN: ${{ secrets.OKF_TEAMS_TOKEN || github.token }}
        run: |
          set -o pipefail
          gh auth setup-git
          if [ -n "$OKF_SIGNING_KEY" ]; then
            (umask 077 && printf '%s\n' "$OKF_SIGNING_KEY" | tr -d '\r' > "$RUNNER_TEMP/key")
            set -- --key "$RUNNER_TEMP/key"
          fi
          set -- verify --load-pages "$RUNNER_TEMP/pages/pages.json" --no-log "$@"
          [ "$IS_REPORT" != true ] || set -- dispute
          okf "$@" "$OKF_BUNDLE" --config "$OKF_CONFIG" --github-event "$GITHUB_EVENT_PATH" 2>&1 |
            tee "$RUNNER_TEMP/result"
      - name: Commit and publish
        run: |
          git diff --quiet && exit 0
          title="Record the approvals of ${GITHUB_SHA:0:7}" branch="okf-sign-off-${GITHUB_SHA:0:7}"
          [ -z "$ISSUE" ] || title="Sign off a page as $AUTHOR (#$ISSUE)" branch="okf-sign-off-$ISSUE"
          [ "$IS_REPORT" != true ] || title="Dispute a page (#$ISSUE)"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --quiet --all --message "$title"
          push_with_key() {  # as a deploy key, which a ruleset can let through
            [ -f "$RUNNER_TEMP/key" ] || return 1
            gh api meta --jq '.ssh_keys[] | "* " + .' > "$RUNNER_TEMP/hosts"
            GIT_SSH_COMMAND='ssh -i "$RUNNER_TEMP/key" -o UserKnownHostsFile="$RUNNER_TEMP/hosts"' \
              git push "git@${GITHUB_SERVER_URL#*//}:$GH_REPO.git" "HEAD:$GITHUB_REF_NAME"
          }
          for attempt in 1 2 3; do
            if git push origin "HEAD:$GITHUB_REF_NAME"; then
              gh workflow run okf.yml --ref "$GITHUB_REF_NAME"  # the token's push starts no workflow
            elif ! push_with_key; then
              git pull --rebase origin "$GITHUB_REF_NAME" && continue
              git rebase --abort
              break
            fi
            echo "It is committed, and the site is being published." >> "$RUNNER_TEMP/result"
            exit 0
          done
          git push origin "HEAD:refs/heads/$branch"
          echo "It counts once the branch $branch is merged." >> "$RUNNER_TEMP/result"
          gh pr create --head "$branch" --base "$GITHUB_REF_NAME" --title "$title" \
            --body "This workflow may not push to $GITHUB_REF_NAME." >> "$RUNNER_TEMP/result"
      - name: Answer the issue, and close it unless it is a report
        if: always() && github.event_name == 'issues'
        env:
          STATUS: ${{ job.status }}
        run: |
          reason=completed
          if [ "$STATUS" != success ]; then
            reason="not planned"
            echo "It did not go through; the workflow's log says more." >> "$RUNNER_TEMP/result"
          fi
          sed 's/^/    /' "$RUNNER_TEMP/result" | gh issue comment "$ISSUE" --body-file -
          [ "$IS_REPORT" = true ] || gh issue close "$ISSUE" --reason "$reason"
