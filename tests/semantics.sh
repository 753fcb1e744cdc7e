#!/usr/bin/env bash
# Promise 1: each program in semantics/ behaves the same with every criterion on. Line 1 of a program states its
# property; `flags:` go after the source file, `only:` names a compiler, and `slow:` names levels that only
# clang-19 builds, since they take the others too long. semantics/counts.txt pins the labels.
# Measuring builds also test promise 5. In a search build, a label must have distance 0 exactly when the measuring
# build covers it; `allocator:` says what makes that differ between the two heaps, and EVERY_SEARCH=1 tests it at every
# level. ONLY_LEVEL=-O0 runs just that part. With SAMPLE=WORD, a program gets the builds at -O0 and one of the six others,
# which the word and its name choose. One of those has labels that are set once, as a campaign gives them to AFL++.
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
    if [[ $FINECOV_MODE == measure || $FINECOV_MODE == search ]]; then
        run_checked sh -c './program >output 2>&1; echo "status $?" >>output'
        cat output
    else
        ./program 2>&1 || status=$?
        echo "status $status"
    fi
}

# counts LOG CRITERIA: prints "LABELS/SKIPPED" for the criteria that this jq filter leaves. No function may have been
# rejected.
counts() {
    lacks rejected-function "$1"
    jq -r "[.criteria | $2]"' | "\(map(.labels + .infeasible) | add // 0)/\([.[].skipped[]?] | add // 0)"' "$1" | sort -u
    rm "$1"
}

# same_distances EXPECTED WHAT ARGUMENTS...: after the measuring build has run.
same_distances() {
    local covered actual
    covered=$(checked_labels)
    actual=$(FINECOV_MODE=search FINECOV_LOG=search.log behaviour "${@:3}")
    same "$1" "$actual" "$2, search"
    same "$(<output)" "$(./program 2>&1 && echo "status 0")" "$2, search, with its labels off"
    [[ $(directive allocator "$source") ]] || same "$covered" "$(checked_labels)" "$2, labels at distance 0"
}

# same_when_set_once ARGUMENTS...
same_when_set_once() {
    local expected actual
    export FINECOV_CC="afl-clang-fast -Wno-pass-failed" AFL_QUIET=1
    expected=$(FINECOV_MODE=off behaviour -O2 "$@")
    same "status 0" "${expected##*$'\n'}" "$name without labels, afl-clang-fast"
    actual=$(FINECOV_MODE=guide FINECOV_ONCE=1 FINECOV_LOG=log behaviour -O2 "$@")
    same "$expected" "$actual" "$name, with labels that are set once"
    lacks rejected-function log
}

same_program() {
    local name=$1 source=$TESTS/semantics/$1.c flags options expected actual found=$1 memory=- chosen
    local others=("gcc -O2" "gcc -O1" "clang -O2" "clang -O1" "clang-19 -O2" once)
    chosen=${others[$(cksum <<<"${SAMPLE:-} $name" | cut -d' ' -f1) % 6]}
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
            [[ ! ${SAMPLE:-} || $level == -O0 || "$compiler $level" == "$chosen"* ]] || continue
            read -ra options <<<"$level"
            expected=$(FINECOV_MODE=off behaviour "${options[@]}" "$source" "${flags[@]}")
            same "status 0" "${expected##*$'\n'}" "$name without labels, $compiler $level"
            for mode in guide measure; do
                actual=$(FINECOV_MODE=$mode FINECOV_LOG=log behaviour "${options[@]}" "$source" "${flags[@]}")
                same "$expected" "$actual" "$name, $compiler $level, $mode"
            done
            if [[ ${EVERY_SEARCH:-} || $compiler$level == gcc-O2 || $compiler$level == clang-O0 ]]; then
                same_distances "$expected" "$name, $compiler $level" "${options[@]}" "$source" "${flags[@]}"
                actual=$(counts search.log .memory)
                [[ $compiler$level != clang-O0 ]] || memory=$actual
            fi
            actual=$(counts log 'del(.memory)[]')
            [[ $compiler == clang-19 || $level != -O0 ]] || found+=" $actual"
        done
    done
    if [[ ! ${ONLY_LEVEL:-} && (! ${SAMPLE:-} || $chosen == once) && clang == "$(directive only "$source")"* && $(directive slow "$source") != *-O2* ]]; then
        same_when_set_once "$source" "${flags[@]}"
    fi
    same "$(grep "^$name " "$TESTS/semantics/counts.txt" || true)" "$found $memory" "labels/skipped"
}

run_tests "$@"
