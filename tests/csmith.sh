#!/usr/bin/env bash
# Promises 1 and 5 on random programs: Csmith's checksum is the same with every criterion on, and no label that was
# called infeasible is covered. In a search build, the labels at distance 0 are those that the measuring build covers.
# `tests/csmith.sh same_checksums FIRST COUNT` checks COUNT programs that end, starting at that seed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CRITERIA=all FINECOV_STRICT=1 FINECOV_LOG=log FINECOV_PRUNE=check

# Fails with status 1 for a program that runs too long even without labels.
make_reference() {
    csmith --seed "$1" --max-funcs 4 --max-block-depth 3 --max-expr-complexity 6 --output program.c
    gcc -w -isystem /usr/include/csmith program.c -o plain || fail "seed $1 does not compile"
    timeout 0.5 ./plain >expected
}

# same_distances SEED COMPILER: after the measuring build has run.
same_distances() {
    local covered
    covered=$(checked_labels)
    FINECOV_MODE=search FINECOV_CC=$2 finecov-cc -w -isystem /usr/include/csmith program.c -o labelled
    run_checked sh -c 'timeout 60 ./labelled >actual'
    same "$(<expected)" "$(<actual)" "seed $1, $2, search"
    same "$covered" "$(checked_labels)" "seed $1, $2, labels at distance 0"
}

same_checksums() {
    local seed=$1 checked=0 modes=(guide measure) builds=("gcc -O0" "gcc -O2" "clang -O2" "clang -O0") turn mode run
    while ((checked < $2)); do
        if make_reference "$seed"; then
            turn=$seed
            for build in "${builds[@]}"; do
                mode=${modes[turn++ % 2]}
                FINECOV_MODE=$mode FINECOV_CC=$build finecov-cc -w -isystem /usr/include/csmith program.c -o labelled
                [[ $mode == guide ]] && run=() || run=(run_checked)
                "${run[@]}" sh -c 'timeout 60 ./labelled >actual'
                same "$(<expected)" "$(<actual)" "seed $seed, $build"
                [[ $mode == guide || $build == "${builds[seed / 2 % 2 * 2]}" || $build == "${builds[seed / 2 % 2 * 2 + 1]}" ]] ||
                    same_distances "$seed" "$build"
            done
            FINECOV_ONCE=1 FINECOV_CC="afl-clang-fast -O$((seed % 2 * 2))" AFL_QUIET=1 finecov-cc -w -isystem /usr/include/csmith program.c -o labelled
            contains __finecov_guard labelled
            same "$(<expected)" "$(timeout 60 ./labelled)" "seed $seed, with labels that are set once"
            contains checksum expected
            lacks rejected-function log
            lacks unparsed-function log
            echo "seed $seed: $(<expected), $(tail -n 1 log | jq -r '"\(.labels) labels, \(.infeasible) infeasible"')"
            rm log
            checked=$((checked + 1))
        fi
        seed=$((seed + 1))
    done
}

[[ ${SAMPLE:-} ]] && PROGRAMS=3 || PROGRAMS=8
test_first_seeds() { same_checksums 1 "$PROGRAMS"; }
test_other_seeds() { same_checksums 101 "$PROGRAMS"; }

run_tests "$@"
