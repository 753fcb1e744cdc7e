#!/usr/bin/env bash
# What a report says to do next: blockers with their cures, near misses, and the code that has no labels.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"
# shellcheck source=tests/browser_lib.sh
. "$TESTS/browser_lib.sh"

export FINECOV_CC=clang FINECOV_MODE=search

# measure ARGUMENTS...: builds a harness, and measures corpus/ on it.
measure() {
    finecov-cc -w -O1 -fsanitize=fuzzer "$@" -o program
    finecov cover -i corpus -o c.db -- ./program >covered 2>warned || fail "$(<warned)"
}

measure_blocked() {
    cp "$FIXTURES"/{blocked,behind}.c .
    mkdir -p corpus
    printf '\x2daaaabbbb' >corpus/45
    printf '\x03%044d' 0 >corpus/long
    printf 'opex \xffesame' >corpus/word
    printf x >corpus/short
    measure blocked.c behind.c
}

report() {
    finecov report --json c.db | jq -r "$1"
}

BLOCKERS='.blockers[] | "\(.line) \(.lines) \(.cure.kind) \(.functions | join(","))"'

test_blockers_are_ranked_by_the_code_behind_them_and_have_cures() {
    measure_blocked
    same "52 10 token decode,deeper
28 7 checksum unpack
54 4 option verbose
56 2 token 
60 1 seed " "$(report "$BLOCKERS")"
    same '[{"operator":"==","value":48},[{"operand":"reader->size","closest":45,"least":9,"greatest":45}]]' \
        "$(report '.blockers[] | select(.expression | contains("size")) | .conditions[0] | [.needed, .seen] | tojson')"
    contains "have the harness call reader_set_verbose (blocked.c:17)" <(finecov report c.db --blockers)
    same "reader_set_verbose" "$(report '.unreachable[].function')"
    same '"4\x12\xfe\xca" "\xca\xfe\x124" "open ses"' "$(finecov report c.db --tokens | grep -o '".*"$' | paste -sd' ')"
}

test_a_measuring_build_has_blockers_and_asks_for_distances() {
    measure_blocked
    report '.blockers[] | [.line, .lines] | tojson' >searched
    FINECOV_MODE=measure FINECOV_CRITERIA=dcc measure blocked.c behind.c
    same "$(<searched)" "$(report '.blockers[] | [.line, .lines] | tojson')"
    contains "Distances and values need a new measurement" <(finecov report c.db)
}

test_following_a_cure_opens_the_lines_that_it_promised() {
    measure_blocked
    local before promised
    before=$(report .lines.reached) promised=$(report '.blockers[0].lines')
    printf '%b11111' "$(finecov report c.db --tokens | grep -m 1 -F '"\xca' | cut -d'"' -f2)" >corpus/cured
    finecov cover -i corpus -o c.db -- ./program >/dev/null
    # The five lines of `shared` are behind several blockers, and so were promised for none.
    same $((before + promised + 5)) "$(report .lines.reached)"
}

test_a_case_counts_for_the_blocker_that_keeps_its_state_from_being_set() {
    cat >machine.c <<'END'
static struct { int mode; } machine;
static volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
    for (machine.mode = 1; size > 0; data++, size--)
        switch (machine.mode) {
        case 1:
            if (*data == 77)
                machine.mode = 2;
            break;
        case 2:
            sink++;
            sink++;
            sink++;
        }
    return 0;
}
END
    mkdir corpus && echo abc >corpus/1
    measure machine.c
    same "7 4" "$(report '.blockers[] | "\(.line) \(.lines)"')"
}

test_cures_are_not_misled_by_names_and_miss_no_alternative() {
    cat >small.c <<'END'
static volatile int sink;
static void first(void) { sink++; }
static void second(void) { sink++; }
static void (*const table[])(void) = {first, second};
static void consume(const unsigned char *data, unsigned long size) {
    if (size == data[1])
        sink++;
}
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
    table[data[0] & 1]();
    consume(data, size);
    if (*(const int *)data == 0x41414141 || *(const int *)data == 0x42424242)
        sink++;
    return 0;
}
END
    mkdir corpus && echo 0abc >corpus/1 && echo 2defg >corpus/2
    measure small.c
    same "6 seed ,12 token AAAA BBBB" "$(report '.blockers | map("\(.line) \(.cure.kind) \(.cure.tokens | join(" "))") | sort_by(.[0:2] | tonumber) | join(",")')"
    same "second 0" "$(report '.indirect[].function, (.unreachable | length)' | xargs)"
}

test_the_nearest_miss_comes_before_exact_fits() {
    measure_blocked
    same '{"distance":3,"values":[45,1,48],"input":"corpus/45"}' "$(report '.near_misses[0].closest | {distance, values, input} | tojson')"
    same "wrote byte 45 of a block of 48" "$(report '.labels[] | select(.predicate == "marks[data[0]] is past the end") | .closest.text')"
    same "1" "$(report '.near_misses[] | select(.predicate == "block[i] is past the end") | .closest.distance')"
    same "0" "$(report '[.labels[] | select(.status != "uncovered" and .closest)] | length')"
    printf '\x2faaaabbbb' >corpus/47
    finecov cover -i corpus -o c.db -- ./program >/dev/null
    same "corpus/47" "$(report '.labels[] | select(.predicate == "marks[data[0]] is past the end") | .closest.input')"
}

test_code_without_labels_is_named_in_every_form() {
    printf '%s\n' 'int twice(int), other(void);' 'int checked(int a) { return a > 2; }' \
        'int LLVMFuzzerTestOneInput(const char *d, long n) { return n > 9 ? checked(twice(other())) : 0; }' >main.c
    echo 'extern "C" int twice(int a) { return a > 1 ? 2 * a : 0; }' >twice.cc
    echo 'int other(void) { float a = 1.0; return a > 2; }' >other.c
    echo 'fun: checked' >deny
    mkdir corpus && echo 1 >corpus/1
    export FINECOV_DENY=$PWD/deny
    finecov-cc -c twice.cc
    FINECOV_CC=gcc finecov-cc -fsingle-precision-constant -c other.c
    measure main.c twice.o other.o
    same "main.c checked excluded,other.c null file,twice.cc null file" \
        "$(report '[.unlabelled[] | "\(.file) \(.function) \(.reason)"] | sort | join(",")')"
    finecov report c.db --html pages >/dev/null 2>&1
    for form in --functions --lcov --list --blockers; do finecov report c.db $form >"form$form" 2>&1; done
    for file in pages/index.html form--*; do
        for words in checked twice.cc other.c -fsingle-precision-constant; do contains "$words" "$file"; done
    done
}

test_a_pattern_that_allows_nothing_is_warned_of() {
    printf '%s\n' 'src: blocked.c' 'src: behind.c' 'fun: misspelt' >allow
    FINECOV_ALLOW=$PWD/allow measure_blocked
    contains misspelt warned
    lacks behind.c warned
    finecov report c.db >/dev/null 2>warned
    contains misspelt warned
    same "fun: misspelt" "$(report '.allow_unmatched[]')"
}

test_a_file_of_format_1_says_what_to_measure_again() {
    sqlite3 c.db <"$FIXTURES/coverage-format-1.sql"
    finecov report c.db --html pages >/dev/null
    finecov report c.db >text
    for file in text pages/index.html; do
        contains "an older finecov built this program" "$file"
        contains "Distances and values need a new measurement" "$file"
    done
    same "0 2 1" "$(report '(.blockers | length), (.unmeasured | length), .lines.reached' | xargs)"
}

try_pages() {
    start_browser
    visit out/report/index.html
    same "Bugs, the worst first|Blockers|Near misses|Coverage" "$(shown h2 | head -n 4 | paste -sd'|')"
    contains reader_set_verbose <(shown '.blockers dd.cure')
    for width in 360 1400; do
        set_width $width
        same true "$(evaluate 'document.documentElement.scrollWidth <= innerWidth')" "whether the page fits in $width pixels"
    done
    click '.blockers li a'
    same "blocked.c" "$(shown h1)"
    same false "$(evaluate '(([ran, idle]) => ran === idle)(["#L54", "#L55"].map(line => getComputedStyle(document.querySelector(line + " code")).backgroundColor))')" \
        "whether a line that ran and one that did not have one colour"
    same "[]" "$(browser POST /se/log '{"type": "browser"}')" "messages on the console"
    browser DELETE "" >/dev/null
}

test_a_search_reports_its_bugs_first_and_as_sarif() {
    cp "$FIXTURES"/{blocked,behind}.c .
    finecov-cc -w -O1 -fsanitize=fuzzer blocked.c behind.c -o program
    seeds "0aaaabbbb"
    finecov search -i seeds -o out --time 2s -- ./program >said 2>told || fail "$(<told)"
    same "$(jq -c . out/bugs.sarif)" "$(finecov report out --sarif | jq -c .)"
    same '["2.1.0","error","blocked.c",45]' "$(jq -c '[.version, (.runs[0].results[] |
        .level, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine))]' out/bugs.sarif)"
    same true "$(finecov report out --json | jq 'any(.blockers[]; .tried_ms > 0)')"
    finecov report out --json | jq -r '.labels[].closest.input // empty' | sort -u >inputs
    [[ -s inputs ]] || fail "no near miss has an input"
    xargs -d '\n' ls <inputs >/dev/null
    (try_pages)
    cp out/coverage.db c.db
    refuses 2 "a coverage file holds no bugs" finecov report --sarif c.db
}

run_tests "$@"
