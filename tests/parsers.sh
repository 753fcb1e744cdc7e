#!/usr/bin/env bash
# Our own parsers, on the inputs that fuzzing them has kept, under ASan and UBSan. harnesses/NAME.inputs has one on each
# line, as `printf %b` takes it. `tests/parsers.sh fuzz_and_keep NAME TIME` fuzzes on from there, and writes the file anew.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

SRC=$TESTS/../src
export AFL_NO_AFFINITY=1 FINECOV_STRICT=1

sources_of() {
    echo base/{arena,encoding,error,file,list,path,text}.c
    case $1 in
    arguments) echo base/words.c compile/compiler/{call,flags}.c ;;
    response_files) echo base/words.c ;;
    line_markers) echo base/map.c label/syntax/{lexer,source}.c ;;
    lists) echo compile/select/patterns.c ;;
    requests) echo label/syntax/lexer.c compile/user/requests.c ;;
    plans) echo base/{environment,hash,words}.c experiment/plan/{entries,plan}.c ;;
    esac
}

unpack() {
    local number=0
    mkdir inputs
    while IFS= read -r line; do
        number=$((number + 1))
        printf %b "$line" >inputs/$number
    done <"$TESTS/harnesses/$1.inputs"
}

pack() {
    for input in "$@"; do
        od -An -v -tu1 "$input" | awk '{ for (i = 1; i <= NF; i++) printf ($i > 32 && $i < 127 && $i != 92 ? "%c" : "\\x%02x"), $i } END { print "" }'
    done | sort -u
}

survives() {
    unpack "$1"
    "$BUILD/tests/replay_$1" inputs/* >output 2>&1 || fail "$(tail -n 40 output)"
}

fuzz_and_keep() {
    local sources=("$TESTS/harnesses/$1.c") flags=(-I"$SRC" -D_GNU_SOURCE)
    for name in $(sources_of "$1"); do
        sources+=("$SRC/$name")
    done
    unpack "$1"
    finecov fuzz -i inputs -o out --time "$2" --timeout 5s --sanitize undefined --fail-on-crash "${sources[@]}" -- "${flags[@]}"
    jq -c '{executions, corpus, hangs, cpu_seconds}' out/summary.json
    same 0 "$(jq .hangs out/summary.json)" "hangs"
    FINECOV_MODE=measure FINECOV_CRITERIA=dcc finecov-cc -fsanitize=fuzzer "${sources[@]}" "${flags[@]}" -o measured
    find out/corpus -type f -size +1000c -delete
    finecov minimize -i out/corpus -o kept -- ./measured @@
    pack kept/* >"$TESTS/harnesses/$1.inputs"
}

test_arguments() { survives arguments; }
test_response_files() { survives response_files; }
test_line_markers() { survives line_markers; }
test_lists() { survives lists; }
test_requests() { survives requests; }
test_plans() { survives plans; }

run_tests "$@"
