#!/usr/bin/env bash
# finecov report, in each form, and finecov diff. The pages are tried in headless Chromium.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/browser_lib.sh
. "$TESTS/browser_lib.sh"

export FINECOV_CC=clang FINECOV_MODE=measure FINECOV_CRITERIA=mcc,ror FINECOV_STRICT=1
ODD=$'<b>"caf\xe9" & co'

# Every input reaches `n < 50`, and none at its boundary. The file's name, an input's and a predicate are hostile.
measure() {
    printf '%s\r\n' '#include <stdio.h>' \
        $'static int odd(const char *s) { return *s == "\xe9</script><img src=x onerror=document.title=1>"[0]; }' \
        'int unused(int a) { return a == 1 || a == 2; }' \
        'int main(void) {' \
        '    int n = getchar();' \
        '    if (n < 50)' \
        '        return odd("a");' \
        '}' >"$ODD.c"
    echo 'int plain(int a) { return !a; }' >a.c
    finecov-cc -w "$ODD.c" a.c -o program
    mkdir corpus
    printf 1 >"corpus/id:000000,time:0,orig:$ODD"
    printf 7 >"corpus/id:000001,time:90000"
    printf 9 >"corpus/id:000002,time:95000"
    finecov cover -i corpus -o c.db -- ./program >/dev/null
}

test_summary_by_criterion_file_and_function() {
    cp "$TESTS/fixtures/two_numbers.c" .
    FINECOV_CRITERIA=mcc,aor finecov-cc two_numbers.c -o program
    same "FF" "$(covered_by .variant "0 0" ./program)"
    same "./program: 1 input, of which 0 crashed and 0 timed out

blockers, which keep the inputs out of the most code first:
  two_numbers.c:15: in main, guards 1 line
    code:  if (a > 0 || b > 0)
    needs: a > 0 || b > 0
    cure:  add a seed for which \`a > 0 || b > 0\` is true

reached most, and never true:
  two_numbers.c:15: in main, never true: a > 0 && b > 0

reached: 7 of 8 lines (87.5%), and 2 of 2 functions (100.0%)

criterion  labels  covered  uncovered  unreached  infeasible  coverage
mcc             4        1          3          0           0     25.0%
aor             3        0          0          3           0      0.0%
total           7        1          3          3           0     14.2%

file           labels  covered  uncovered  unreached  infeasible  coverage
two_numbers.c       7        1          3          3           0     14.2%

function  labels  covered  uncovered  unreached  infeasible  coverage  place
main           7        1          3          3           0     14.2%  two_numbers.c:15

Distances and values need a new measurement: build with FINECOV_MODE=search, and run \`finecov cover\` on that." "$(finecov report one.db)"
    finecov report --list one.db >list
    contains "uncovered  mcc [TF] a > 0 && !(b > 0)" list
    same '1 ["main","two_numbers.c",15,"mcc","a > 0 && b > 0","uncovered"]' \
        "$(finecov report --json one.db | jq -c '.format, (.labels[0] | [.function, .file, .line, .criterion, .predicate, .status])' |
            paste -sd' ')"
    finecov report --fail-under 14.2 one.db >/dev/null
    refuses 3 "14.2% of the feasible labels are covered, which is under 14.3%" finecov report --json --fail-under 14.3% one.db
    same 7 "$(jq '.labels | length' refused.out)"
    refuses 2 "'most' is not a percentage" finecov report --fail-under most one.db
    refuses 2 "only one form" finecov report --json --lcov one.db
}

test_genhtml_accepts_the_tracefile() {
    measure
    finecov report --lcov c.db >c.info
    genhtml --branch-coverage -o pages c.info >out 2>errors
    same "" "$(<errors)"
    contains "(5 of 7 lines)" out
    contains "(2 of 4 functions)" out
    # lcov 2 refuses a line that ran and has no branch that was taken.
    same "" "$(awk -F'[:,]' '/^BRDA/ { taken[$2] += $5 } /^DA/ && $3 > 0 && $2 in taken && !taken[$2]; /^end/ { delete taken }' c.info)"
    same "$(finecov report --json c.db | jq '[.criteria[] | .labels - .infeasible - .covered] | add')" \
        "$(grep -acE '^BRDA:.*,[0-]$' c.info)" "branches that were not taken"
    contains "SF:$PWD/$ODD.c" c.info
    echo 'int main(int n) { return n > 1; }' >$'two\nDA:1,1\n.c'
    finecov-cc -w two*.c a.c -o program
    finecov cover -o c.db -- ./program >/dev/null
    finecov report --lcov c.db >c.info 2>errors
    contains "lcov cannot name it" errors
    same "SF:$PWD/a.c" "$(grep -a ^SF c.info)"
}

test_diff_lists_each_side() {
    cp "$TESTS/fixtures/two_numbers.c" .
    export FINECOV_CRITERIA=cc
    finecov-cc two_numbers.c -o program
    covered_by .id "1 1" ./program >/dev/null && mv one.db a.db
    FINECOV_CRITERIA=cc,fc finecov-cc two_numbers.c -o program
    covered_by .id "1 0" ./program >/dev/null && mv one.db b.db
    same "covered by both: 1

covered only by a.db: 1
two_numbers.c:15: covered    cc  [true] b > 0

covered only by b.db: 2, of which 1 are not in the build of a.db
two_numbers.c:13: covered    fc  [entered] always, at main
two_numbers.c:15: covered    cc  [false] !(b > 0)" "$(finecov diff a.db b.db | sed -E 's/ [0-9a-f]{16}//')"
    same '[1,["b > 0"],2]' "$(finecov diff --json a.db b.db | jq -c '[.both, (.only_a | map(.predicate)), (.only_b | length)]')"
    refuses 1 "cannot read the coverage file c.db" finecov diff a.db c.db
    refuses 2 "give two coverage files" finecov diff a.db
}

try_pages() {
    start_browser
    visit pages/index.html
    same "Blockers,Near misses,Coverage" "$(shown h2 | head -n 3 | paste -sd,)"
    same '3|n == 50|n < 50|<b>"café" & co.c:6|ror' "$(shown '#misses tbody tr' | head -n 1)"
    same "start" "$(shown 'svg > text')"
    click '#miss-filters [value=mcc]'
    same '*s == "é</script><img src=x onerror=document.title=1>"[0]' "$(shown '#misses tbody td:nth-child(2)')"
    local files='#files + table'
    click "$files th:first-child button"
    same $'<b>"café" & co.c\na.c' "$(shown "$files td:first-child")"
    click "$files th:nth-child(2) button"
    click "$files th:nth-child(2) button"
    same $'a.c\n<b>"café" & co.c' "$(shown "$files td:first-child")"
    click '#miss-filters [value=ror]'
    click '#misses a'
    same '<b>"café" & co.c' "$(shown h1)"
    same 'covered|mcc T|n < 50|by 1 input, first corpus/id:000000… at 0 ms
covered|mcc F|!(n < 50)|by 2 inputs, first corpus/id:000001… at 90 s
uncovered|ror < to <=|n == 50|reached by 3 inputs' "$(shown '.source tr' | head -n 3)"
    same 'corpus/id:000000…' "$(shown $'#L6 [title=\'corpus/id:000000,time:0,orig:<b>"café" & co\']' | uniq)"
    same 'if (n < 50)' "$(shown '#L6 summary code')"
    contains 'return *s == "é</script><img' <(shown '#L2 summary code')
    click '#L3 summary'
    contains "infeasible|mcc TT|a == 1 && a == 2|no values make it true" <(shown '#L3 tr')
    click '#open-uncovered'
    contains uncovered <(shown '#L2 th')
    same "" "$(shown 'img, .source script, h1 b')"
    click 'nav a[href="functions.html"]'
    click 'th:first-child button'
    same "main odd plain unused" "$(shown 'td:first-child' | xargs)"
    same "[]" "$(browser POST /se/log '{"type": "browser"}')" "messages on the console"
    browser DELETE "" >/dev/null
}

test_pages_in_a_browser() {
    measure
    rm ./*.c
    same pages/index.html "$(finecov report --html pages c.db)"
    same "" "$(grep -rlE 'https?://' pages)" "pages that need the network"
    (try_pages)
}

test_large_and_changed_sources_and_other_folders() {
    for ((i = 0; i < 700; i++)); do printf 'int f%d(int a) {\n    return a < %d;\n}\n' $i $i; done >large.c
    echo 'int main(int n) { return n > 5; }' >changed.c
    finecov-cc -w large.c changed.c -o program
    sed -i '1i /* moved */' changed.c
    finecov cover -o c.db -- ./program >/dev/null
    finecov report --html pages c.db >/dev/null
    contains "The source is not shown" pages/source-1.html
    contains "n == 5" pages/source-1.html
    same "$(seq 2100)" "$(cat pages/source-[23].html | grep -o 'id="L[0-9]*' | cut -c6-)" "lines over both pages"
    contains 'href="source-3.html#L2098">f699' pages/functions.html
    same "701 20" "$(finecov report --functions c.db | grep -c '%.*\.c:') $(finecov report c.db | grep -c '%.*\.c:')"
    finecov-cc -w changed.c -o program
    finecov cover -o c.db -- ./program >/dev/null
    finecov report --html pages c.db >/dev/null
    absent pages/source-2.html
    refuses 1 "holds files that are not a report" finecov report --html . c.db
    absent index.html
}

run_tests "$@"
