#!/usr/bin/env bash
# Fuzzes our own parsers with finecov, under ASan and UBSan. `tests/parsers.sh survives HARNESS TIME` runs longer.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

SRC=$TESTS/../src

sources_of() {
    case $1 in
    arguments) echo base/{encoding,error,file,path,words}.c cc/{call,flags}.c ;;
    response_files) echo base/words.c ;;
    line_markers) echo base/{error,map}.c syntax/{lexer,source}.c ;;
    lists) echo base/{encoding,error,file,path}.c select/patterns.c ;;
    requests) echo base/{encoding,error,file,path}.c syntax/lexer.c user/requests.c ;;
    plans) echo base/{encoding,environment,error,file,hash,path,words}.c experiment/{entries,plan}.c ;;
    esac
}

survives() {
    local sources=("$TESTS/harnesses/$1.c" "$SRC"/base/{arena,list,text}.c)
    for name in $(sources_of "$1"); do
        sources+=("$SRC/$name")
    done
    AFL_NO_AFFINITY=1 FINECOV_STRICT=1 finecov fuzz -i "$TESTS/harnesses/$1.seed" -o out --time "$2" --timeout 5s --strategy all --no-cmplog "${sources[@]}" \
        -- -I"$SRC" -D_GNU_SOURCE -O0 -fsanitize=address,undefined -fno-sanitize-recover=all
    for input in out/crashes/* out/hangs/*; do
        [[ ! -e $input ]] || fail "$(od -c "$input" | head -n 20; cat out/bugs/*/report.txt)"
    done
    jq -c '{executions, corpus}' out/summary.json
    same true "$(jq '.corpus > 5' out/summary.json)" "the fuzzer found new inputs"
}

test_arguments() { survives arguments 1s; }
test_response_files() { survives response_files 1s; }
test_line_markers() { survives line_markers 1s; }
test_lists() { survives lists 1s; }
test_requests() { survives requests 1s; }
test_plans() { survives plans 1s; }

run_tests "$@"
