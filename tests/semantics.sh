#!/usr/bin/env bash
# Promise 1: each program in semantics/ behaves the same with every criterion on. Line 1 of a program states its
# property; `flags:` go after the source file, `only:` names a compiler, and `slow:` names levels that only
# clang-19 builds, since they take the others too long. semantics/counts.txt pins the labels.
# Measuring builds also test promise 5. ONLY_LEVEL=-O0 runs just that part.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CRITERIA=all FINECOV_STRICT=1

directive() {
    sed -n "s|^/\* $1: \(.*\) \*/\r\{0,1\}\$|\1|p" "$2"
}

# What building and running gives, in the mode that the environment sets.
behaviour() {
    local status=0
    FINECOV_PRUNE=check finecov-cc "$@" -o program 2>&1 || fail "finecov-cc $* failed in mode $FINECOV_MODE"
    if [[ $FINECOV_MODE == measure ]]; then
        run_checked sh -c './program >output 2>&1; echo "status $?" >>output'
        cat output
    else
        ./program 2>&1 || status=$?
        echo "status $status"
    fi
}

# Prints "LABELS/SKIPPED" from the log, in which no function may have been rejected.
counts() {
    lacks rejected-function log
    jq -r '"\(.labels + .infeasible)/\([.skipped[]] | add // 0)"' log | sort -u
    rm log
}

same_program() {
    local name=$1 source=$TESTS/semantics/$1.c flags options expected actual found=$1
    read -ra flags <<<"$(directive flags "$source")"
    for compiler in gcc clang clang-19; do
        if [[ $compiler != "$(directive only "$source")"* ]]; then
            [[ $compiler == clang-19 ]] || found+=" -"
            continue
        fi
        # clang's optimiser warns of loops that it cannot vectorise, and only the original is asked for warnings.
        export FINECOV_CC=$compiler
        [[ $compiler == gcc ]] || FINECOV_CC+=" -Wno-pass-failed"
        # gold links the sanitizers in half the time.
        for level in -O0 -O2 "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fuse-ld=gold"; do
            [[ $compiler != clang-19 || $level == -O2 ]] || continue
            [[ $compiler == clang-19 || $(directive slow "$source") != *"${level%% *}"* ]] || continue
            [[ $level == "${ONLY_LEVEL:-$level}" ]] || continue
            read -ra options <<<"$level"
            expected=$(FINECOV_MODE=off behaviour "${options[@]}" "$source" "${flags[@]}")
            same "status 0" "${expected##*$'\n'}" "$name without labels, $compiler $level"
            for mode in guide measure; do
                actual=$(FINECOV_MODE=$mode FINECOV_LOG=log behaviour "${options[@]}" "$source" "${flags[@]}")
                same "$expected" "$actual" "$name, $compiler $level, $mode"
            done
            actual=$(counts)
            [[ $compiler == clang-19 || $level != -O0 ]] || found+=" $actual"
        done
    done
    same "$(grep "^$name " "$TESTS/semantics/counts.txt" || true)" "$found" "labels/skipped under gcc and clang"
}

run_tests "$@"
