# Checks merge requests, and publishes the site to GitLab Pages.
# Pages go stale without a commit, and GitLab keeps schedules outside this file:
# under Build > Pipeline schedules, add a daily one for the default branch.
default:
  image: python:3.13
  before_script:
    - @INSTALL@

variables:
  OKF_INSTALL_FROM: @SOURCE@
  OKF_BUNDLE: @BUNDLE@
  OKF_CONFIG: @CONFIG@
  GIT_DEPTH: "0"  # the history tells whether a page changed after its review

check:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"  # its list of reviewers judges proofs
    - >-
      okf check "$OKF_BUNDLE" --config "$OKF_CONFIG" --since FETCH_HEAD --fail-on warning
      --written-by "human:$GITLAB_USER_LOGIN" --written-by "human:$GITLAB_USER_EMAIL"

pages:
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH  # a push, or the schedule
  resource_group: pages
  script:
    - export OKF_SITE_URL="$CI_PAGES_URL"
    - mkdocs build --config-file "$OKF_CONFIG" --site-dir "$CI_PROJECT_DIR/public"
  artifacts:
    paths: [public]
