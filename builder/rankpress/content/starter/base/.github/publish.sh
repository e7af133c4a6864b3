#!/usr/bin/env bash
# Judges, records and pushes. When it ends well, site/ shows only builds that are on the remote branch.
#
#   publish.sh            all of that
#   publish.sh verdicts   only pushes the verdicts that an interrupted run has left
#
# It discards local work, so it is for a workflow's checkout only.
set -euo pipefail
shopt -s nullglob

branch="refs/heads/${GITHUB_REF_NAME:?this script runs in a workflow. On your machine, run: rankpress build}"
attempts=5

export GIT_AUTHOR_NAME="github-actions[bot]"
export GIT_AUTHOR_EMAIL="41898282+github-actions[bot]@users.noreply.github.com"
export GIT_COMMITTER_NAME="$GIT_AUTHOR_NAME" GIT_COMMITTER_EMAIL="$GIT_AUTHOR_EMAIL"

fail() {
  echo "::error::$1"
  exit 1
}

# With --force, since a pattern such as *.parquet in .gitignore must not leave holes in the record.
stage() {
  if (($#)); then git add --force -- "$@"; fi
}

push() {
  git push --quiet origin "HEAD:$branch"
}

# After a rejected push. A branch that has not moved refused it for a reason that no retry mends.
fetch_newer() {
  git fetch --quiet origin "$branch"
  if git merge-base --is-ancestor FETCH_HEAD HEAD; then
    fail "The push was refused. Let this workflow push to $GITHUB_REF_NAME: see the branch's protection rules."
  fi
}

# Verdicts cost money, so they are never dropped. Each run writes files of its own, which rebase cleanly.
push_verdicts() {
  stage content/boards/*/verdicts/
  if git diff --cached --quiet; then return; fi
  git commit --quiet --message "Add the judge's verdicts"
  for _ in $(seq "$attempts"); do
    if push; then return; fi
    fetch_newer
    git rebase --quiet FETCH_HEAD
    rebased=true
  done
  fail "The verdicts were not pushed: the branch moved $attempts times."
}

refuse_private_tests() {
  if [[ "${REPOSITORY_IS_PRIVATE:-}" != true ]]; then rankpress check --public; fi
}

publish() {
  for _ in $(seq "$attempts"); do
    refuse_private_tests
    # What it did fetch is worth keeping, and the build says whether that is enough.
    rankpress judge --if-key || echo "::warning::The judge stopped early."
    rebased=false
    push_verdicts
    if "$rebased"; then continue; fi # onto content that has been neither checked nor judged

    rankpress build
    stage builds/
    git diff --cached --quiet || git commit --quiet --message "Record the build"
    if push; then return; fi

    # A build is never merged or rebased: its number and its causes hold only after the build before it.
    fetch_newer
    git reset --quiet --hard FETCH_HEAD
    echo "The branch has moved. Building again from its new state."
  done
  fail "Nothing was published: the branch moved $attempts times. The run for the last push will publish."
}

case "${1:-}" in
  verdicts) push_verdicts ;;
  *) publish ;;
esac
