#!/usr/bin/env bash
# finecov cover: what counts, the coverage file, and mistakes.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_MODE=measure FINECOV_CRITERIA=cc FINECOV_STRICT=1

build_fragile() {
    finecov-cc -O2 "$TESTS/fixtures/fragile.c" -o fragile
    mkdir corpus
}

status_of() {
    finecov report --json "$1" | jq -r --arg predicate "$2" '.labels[] | select(.predicate == $predicate) | .status'
}

test_coverage_before_a_crash_or_a_timeout_counts() {
    build_fragile
    printf '!' >corpus/crash
    printf h >corpus/hang
    finecov cover -i corpus -o c.db --timeout 300ms -- ./fragile >out
    contains "2 inputs, of which 1 crashed and 1 timed out" out
    same covered "$(status_of c.db "first == '!'")"
    same covered "$(status_of c.db "first == 'h'")"
    same uncovered "$(status_of c.db "argc > 1")"
    same unreached "$(status_of c.db "first == 'f'")"
}

test_inputs_are_passed_as_files_and_never_written_to() {
    build_fragile
    mkdir -p corpus/deeper "more inputs"
    ln -s .. corpus/deeper/loop
    printf w >corpus/deeper/write
    printf f >"more inputs/it's a fork"
    finecov cover -i corpus "more inputs" -o c.db -- ./fragile --flag @@ >out
    contains "2 inputs, of which 0 crashed and 0 timed out" out
    same w "$(<corpus/deeper/write)"
    same "more inputs/it's a fork" \
        "$(finecov report --json c.db | jq -r '.labels[] | select(.predicate == "!(fork() == 0)") | .first_input')"
    same "2 2" "$(sqlite3 -separator ' ' c.db "SELECT covering_inputs, runs FROM labels JOIN sites ON site = number WHERE predicate = 'argc > 1'")"
}

test_a_sanitizer_report_is_a_crash_and_extensions_are_kept() {
    echo '#include <string.h>
          int main(int n, char **v) { return strstr(v[1], ".png") ? n + 2147483647 : 0; }' >overflow.c
    finecov-cc -fsanitize=undefined overflow.c -o overflow
    touch a.png b.gif
    finecov cover -i a.png b.gif -o c.db -- ./overflow @@ >out
    contains "2 inputs, of which 1 crashed" out
}

test_a_header_counts_once_and_odd_bytes_stay_text() {
    printf 'static int is_odd(const char *s) { return *s == "\xe9\\"</script>*/"[0]; }\n' >odd.h
    printf '#include "odd.h"\nint other(void) { return is_odd("a"); }\n' >other.c
    printf '#include "odd.h"\nint other(void);\nint main(void) { return is_odd("b") + other(); }\n' >main.c
    finecov-cc -w main.c other.c -o program
    same 'odd.h 1 !(*s == "é\"</script>*/"[0])' "$(covered_by .file,.covering_inputs,.predicate "" ./program)"
    finecov instrument other.c -o other.i -- -w
    clang -w -c other.i
}

test_stored_files_of_each_format_open() {
    for stored in "$TESTS"/fixtures/coverage-format-*.sql; do
        rm -f stored.db
        sqlite3 stored.db <"$stored"
        same "TT uncovered,TF covered,FT uncovered,FF uncovered" \
            "$(finecov report --json stored.db | jq -r '[.labels[] | .variant + " " + .status] | join(",")')"
    done
    sqlite3 stored.db 'PRAGMA user_version = 99'
    refuses 1 "has format 99" finecov report stored.db
}

test_mistakes_are_explained_and_lose_nothing() {
    build_fragile
    refuses 1 "there are no inputs in corpus" finecov cover -i corpus -o c.db -- ./fragile
    echo a >corpus/a
    refuses 1 "there is no file or folder nowhere" finecov cover -i nowhere -o c.db -- ./fragile
    refuses 1 "write ./ before its name" finecov cover -i corpus -o c.db -- fragile
    refuses 1 "FINECOV_MODE=measure" finecov cover -i corpus -o c.db -- true
    refuses 1 "cannot write nowhere/c.db" finecov cover -i corpus -o nowhere/c.db -- ./fragile
    refuses 2 "give the program after --" finecov cover -i corpus -o c.db
    refuses 2 "-o is missing" finecov cover -i corpus -- ./fragile
    refuses 2 "'soon' is not a time" finecov cover -i corpus -o c.db --timeout soon -- ./fragile
    finecov-cc -shared -fPIC "$TESTS/fixtures/project/either.c" -o libeither.so
    finecov-cc "$TESTS/fixtures/project/main.c" -L. -leither -o lost
    refuses 1 "set LD_LIBRARY_PATH" finecov cover -i corpus -o c.db -- ./lost
    absent c.db
    refuses 1 "cannot read the coverage file c.db" finecov report c.db
    echo precious >notes
    refuses 1 "notes is not a finecov coverage file" finecov cover -i corpus -o notes -- ./fragile
    refuses 1 "notes is not a finecov coverage file" finecov report notes
    same precious "$(<notes)"
    finecov cover -i corpus -o c.db -- ./fragile >/dev/null
    cp c.db good.db
    refuses 1 "no coverage was recorded" finecov cover -i corpus -o c.db -- true
    cmp c.db good.db
}

run_tests "$@"
