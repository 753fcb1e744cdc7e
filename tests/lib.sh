# shellcheck shell=bash
# Shared by the test scripts. Each test_* function of a script is one test, and runs in a new empty folder.
set -euo pipefail

export TESTS
TESTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
BUILD=${BUILD:-$TESTS/../build}
PATH=${TESTED_BIN:-$BUILD/bin}:$PATH
unset "${!FINECOV_@}" "${!AFL_@}" MAKEFLAGS WORK
export LC_ALL=C.UTF-8

# The status of `$(...)` is lost where it is an argument, so the end of a test also looks for this file.
fail() {
    printf 'FAILED: %s\n' "$*" >&2
    [[ ! ${WORK:-} ]] || touch "$WORK/failed"
    exit 1
}

# CTest reports this status as a skipped test.
skip() {
    printf 'SKIPPED: %s\n' "$*" >&2
    exit 77
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# same EXPECTED ACTUAL [WHAT]
same() {
    [[ $1 == "$2" ]] && return
    diff -u --label expected --label actual <(printf '%s\n' "$1") <(printf '%s\n' "$2") >&2 || true
    fail "${3:-values differ}"
}

# contains TEXT FILE: counting reads to the end, so the command of a `<(...)` is over before the test goes on.
contains() {
    [[ $(grep -caF -- "$1" "$2") -gt 0 ]] || fail "$2 lacks '$1':"$'\n'"$(head -c 3000 "$2")"
}

# lacks TEXT FILE
lacks() {
    [[ -e $2 ]] || fail "there is no $2"
    if grep -qaF -- "$1" "$2"; then fail "$2 has '$1'"; fi
}

absent() {
    [[ ! -e $1 ]] || fail "$1 exists"
}

# refuses STATUS MESSAGE COMMAND...: one error of ours, with a line that gives the cure.
refuses() {
    local expected=$1 message=$2 status=0
    shift 2
    "$@" >refused.out 2>refused.err || status=$?
    contains "$message" refused.err
    same "$expected" "$status" "status of $*"
    same 1 "$(grep -cE '^finecov(-cc)?: error: ' refused.err)" "number of errors from $*"
    tail -n 1 refused.err | grep -q '^  [^ ]' || fail "no cure from $*: $(cat refused.err)"
}

# labels_of FIELDS ARGUMENTS...: a line for each label, with these jq fields.
labels_of() {
    local fields=$1
    shift
    finecov labels --json "$@" | jq -r ".labels[] | [$fields] | join(\" \")" || fail "finecov labels $*"
}

# covered_by FIELDS INPUT PROGRAM...: a line for each label that this text covers.
covered_by() {
    local fields=$1
    printf '%s' "$2" >one.input
    shift 2
    finecov cover --fresh -i one.input -o one.db -- "$@" >/dev/null || fail "finecov cover $*"
    finecov report --json one.db | jq -r ".labels[] | select(.status == \"covered\") | [$fields] | join(\" \")" || fail "finecov report"
}

# run_checked COMMAND...: fails if a build with FINECOV_PRUNE=check covers a label that was called infeasible.
run_checked() {
    rm -f checked.db
    finecov cover -o checked.db -- "$@" >checked.out || fail "measuring $*"
}

# The ids of the labels that the last run_checked covered. Only a search build has those of memory.
checked_labels() {
    finecov report --json checked.db | jq -r '.labels[] | select(.status == "covered" and .criterion != "memory") | .id' | sort || fail "finecov report"
}

# run_tests [FUNCTION [ARGUMENTS]]: that one, or else every test of the script.
run_tests() {
    if (($# == 0)); then
        for name in $(compgen -A function test_); do
            echo "$name"
            "$0" "$name" || (($? == 77))
        done
        return
    fi
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
    mkdir "$WORK/tmp" "$WORK/work"
    cd "$WORK/work"
    FINECOV_CACHE=$WORK/cache TMPDIR=$WORK/tmp "$@"
    [[ ! -e $WORK/failed ]] || exit 1
    same "" "$(find "$WORK/tmp" -name 'finecov-*' -prune)" "temporary files were left"
}
