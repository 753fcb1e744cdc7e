#!/usr/bin/env bash
# Promises 1 and 5 on random programs: Csmith's checksum is the same with every criterion on, and no label that was
# called infeasible is covered.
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

same_checksums() {
    local seed=$1 checked=0 modes=(guide measure) turn mode run
    while ((checked < $2)); do
        if make_reference "$seed"; then
            turn=$seed
            for build in "gcc -O0" "gcc -O2" "clang -O2" "clang -O0"; do
                mode=${modes[turn++ % 2]}
                FINECOV_MODE=$mode FINECOV_CC=$build finecov-cc -w -isystem /usr/include/csmith program.c -o labelled
                [[ $mode == guide ]] && run=() || run=(run_checked)
                "${run[@]}" sh -c 'timeout 60 ./labelled >actual'
                same "$(<expected)" "$(<actual)" "seed $seed, $build"
            done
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

test_first_seeds() { same_checksums 1 8; }
test_other_seeds() { same_checksums 101 8; }

run_tests "$@"
