# Brings the bundle up to date on the schedule, and proposes what changed as a merge request.
# It needs a variable OKF_PUSH_TOKEN: a project access token that may write to the repository.
produce:
  stage: deploy
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: produce
  variables:
    OKF_DRIVERS: @DRIVERS@
@DBT
    OKF_DBT: /tmp/dbt
    OKF_DBT_PACKAGES: @DBT_PACKAGES@
    OKF_DBT_PROJECT: @DBT_PROJECT@
@END
  script:
    - python -m pip install "$OKF_INSTALL_FROM" $OKF_DRIVERS
@DBT
    - python -m venv "$OKF_DBT" && "$OKF_DBT/bin/python" -m pip install $OKF_DBT_PACKAGES
    - |
      pushd "$OKF_DBT_PROJECT"
      [ ! -e packages.yml -a ! -e dependencies.yml ] || "$OKF_DBT/bin/dbt" deps
      # dbt exits with 1 for a late source or a failed test, and the pages are to show those.
      "$OKF_DBT/bin/dbt" source freshness || [ $? = 1 ]
      "$OKF_DBT/bin/dbt" build || [ $? = 1 ]
      "$OKF_DBT/bin/dbt" docs generate --no-compile || [ $? = 1 ]
      popd
@END
    - status=0  # one unreadable table fails the run, but the rest is written
    - @PRODUCE_AND_KEEP_STATUS@
    - |
      git add --all -- "$OKF_BUNDLE"
      git diff --cached --quiet && exit $status
      git -c user.name=okf-produce -c user.email="okf-produce@$CI_SERVER_HOST" \
        commit --quiet --message "Bring the produced pages up to date"
      if git fetch --quiet origin okf-produce &&
        git log --format=%an HEAD..FETCH_HEAD | grep -qvx okf-produce; then
        echo "A person has committed to okf-produce; merge or delete that branch."
        exit 1
      fi
      git push --force -o merge_request.create -o merge_request.remove_source_branch \
        "$CI_SERVER_PROTOCOL://okf:$OKF_PUSH_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git" \
        HEAD:refs/heads/okf-produce
      exit $status
