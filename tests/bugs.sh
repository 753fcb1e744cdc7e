#!/usr/bin/env bash
# What a campaign says of each bug, and what becomes of it in later runs. Seeds bring the bugs, and the fuzzer stops at once.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

ONLY_SEEDS=(-i seeds --time 1s --no-cmplog --fuzzer-args '-E 1')

# harness LINE...: harness.c, with these lines from line 5 on. `is(WORD)` holds for inputs that begin with the word, and
# gives no fuzzer a hint.
harness() {
    {
        echo '#include <signal.h>'
        echo '#include <stdlib.h>'
        echo 'static const char *input; static size_t length; static char *volatile block; static volatile int sink;'
        echo 'static int is(const char *word) { unsigned long a = 0, b = 0; for (size_t i = 0; word[i]; i++) a = (a + word[i]) * 0x9e3779b97f4a7c15 >> 3, b = (b + (i < length ? input[i] : 0)) * 0x9e3779b97f4a7c15 >> 3; return a == b; }'
        printf '%s\n' "$@"
        echo 'int LLVMFuzzerTestOneInput(const char *data, size_t size) { input = data, length = size, block = malloc(4); run(); free(block); return 0; }'
    } >harness.c
}

# places [LIST]: "function:line" for each bug, sorted.
places() {
    jq -r ".${1:-bugs}[] | \"\(.function):\(.line)\"" out/summary.json | sort | xargs
}

shows() {
    if "$2" 2>shown; then fail "$2 ends well"; fi
    contains "$1" shown
}

test_a_write_past_a_block_is_found_with_no_option() {
    echo 'void *malloc(), free(); int LLVMFuzzerTestOneInput(const char *data, long size) {
          volatile short *block = malloc(8);
          if (size > 2 && data[2] == 88)
              block[4] = 1;
          free(block); return 0; }' >harness.c
    seeds "a seed that is much longer than it has to be"
    start_campaign -i seeds harness.c
    await grep -E '^new (crash|silent fault): heap-buffer-overflow in LLVMFuzzerTestOneInput harness.c:4, WRITE of 2 bytes \(high, bugs/[0-9a-f]{12}\)$' told
    press_ctrl_c
    same "search WRITE 2 high 3 true block[4]: past the end" "$(summary '.strategy, (.bugs[] | .access, .access_size, .severity, .size, .minimised, .label_text)')"
    same "$(covered '.criterion == "memory"' .id)" "$(summary '.bugs[0].label')"
    mv out "it's moved"
    rm -r "it's moved/work" harness.c
    shows "in LLVMFuzzerTestOneInput $PWD/harness.c:4" it*/bugs/*/reproduce
    "$(echo it*/bugs/*/reproduce)" seeds/*
}

test_the_worst_come_first_and_arithmetic_apart() {
    harness 'static void run(void) {' \
        'if (is("null")) sink = *(char *volatile){0};' \
        'if (is("read")) sink = block[4];' \
        'if (is("write")) block[4] = 1;' \
        'if (is("sum")) sink = 2147483646 + (int)length; }'
    seeds fine null read write sum
    fuzz "${ONLY_SEEDS[@]}" --strategy plain harness.c
    same "8 high 7 medium 6 low" "$(summary '.bugs[] | .line, .severity')"
    same "8 7 6 9" "$(grep -oP '^  \S.* harness.c:\K\d+' said | xargs)"
    same "run:9 signed-integer-overflow 3" "$(places arithmetic) $(summary '.arithmetic[0].kind') $(find out/bugs -mindepth 1 -maxdepth 1 | wc -l)"
    "out/arithmetic/$(summary '.arithmetic[0].id')/reproduce" 2>shown
    contains "signed integer overflow" shown

    rm -r out seeds
    seeds sum
    fuzz "${ONLY_SEEDS[@]}" --strategy plain --fail-on-crash harness.c
    refuses 3 "1 arithmetic fault was found" finecov fuzz -o out "${ONLY_SEEDS[@]}" --strategy plain --fail-on-arithmetic harness.c
    refuses 3 "1 distinct bug was found" finecov fuzz -o out "${ONLY_SEEDS[@]}" --strategy plain --fail-on-crash --sanitize undefined harness.c
    same "silent 0" "$(summary '.bugs[].class, (.arithmetic | length)')"
}

test_one_line_with_three_callers_is_one_bug() {
    harness 'static void put(void) { block[4] = 1; }' \
        'static void first(void) { put(); } static void second(void) { put(); } static void third(void) { put(); }' \
        'static void run(void) { if (is("one")) first(); if (is("two")) second(); if (is("three")) third(); }'
    seeds fine one two three
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "put:5 first second third" "$(places) $(summary '[.bugs[0].stacks[].frames[1] | split(" ")[0]] | sort[]')"
    same "one thr two" "$(for input in $(summary '.bugs[0].stacks[].input'); do head -c3 "out/$input" && echo; done | sort | xargs)"

    # It is not fixed while one of the three is left, and keeps its id when its line moves.
    local id
    id=$(summary '.bugs[0].id')
    sed -i 's/if (is("one")) first(); if (is("two")) second();//; 1s/^/\n/' harness.c
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "$id put:6 three 0" "$(summary '.bugs[].id') $(places) $(<"out/bugs/$id/input") $(summary '.fixed | length')"
}

test_helpers_and_handlers_neither_merge_nor_hide_bugs() {
    harness '__attribute__((noinline)) void stop(void) { abort(); }' \
        '__attribute__((noinline)) void give_up(void) { if (sink) sink = 0; stop(); }' \
        '__attribute__((noinline)) void need(int holds) { if (!holds) give_up(); }' \
        'static void head(void) { need(!is("head")); }' \
        'static void body(void) { if (is("body")) give_up(); }' \
        'static void leave(int number) { _Exit(0); }' \
        'static void run(void) { head(); body(); signal(SIGSEGV, leave); signal(SIGABRT, leave);' \
        'if (is("null")) sink = *(char *volatile){0};' \
        'if (is("shut")) { extern int close(int); close(2); block[4] = 1; }' \
        'if (is("quit")) abort(); }'
    seeds fine head body null shut quit
    fuzz "${ONLY_SEEDS[@]}" --strategy plain harness.c
    same "body:9 head:8 run:12 run:13 run:14" "$(places)"
}

test_a_bug_stays_until_its_own_settings_no_longer_show_it() {
    harness 'static void run(void) {' \
        'if (is("leak") && LEAKS) block = malloc(9);' \
        'if (is("past")) block[END] = 1; }'
    sed -i '1s/^/#define LEAKS 1\n/' harness.c
    seeds fine leak past
    local run=(finecov fuzz -o out "${ONLY_SEEDS[@]}" --strategy plain --fail-on-crash harness.c)
    refuses 3 "2 distinct bugs" "${run[@]}" --sanitize leak -- -DEND=4
    sed -i 's/LEAKS 1/LEAKS 0/' harness.c
    refuses 3 "2 distinct bugs" "${run[@]}" -- -DEND=3
    contains "it was found with --sanitize leak and harness.c -- -DEND=4" refused.out
    same "false false" "$(summary '.bugs[].checked')"
    shows heap-buffer-overflow "out/bugs/$(summary '.bugs[0].id')/reproduce"

    sed -i 's/block\[END\]/block[END - 1]/' harness.c
    "${run[@]}" --sanitize leak -- -DEND=4 >said 2>told
    same "0 fixed fixed" "$(summary '(.bugs | length), .fixed[].status')"
    same "leak past" "$(grep -h '' out/bugs/*/input | sort | xargs)"
    contains "fixed: heap-buffer-overflow" told
    for script in out/bugs/*/reproduce; do "$script"; done

    sed -i 's/END - 1/END/' harness.c
    refuses 3 "1 distinct bug" "${run[@]}" --sanitize leak -- -DEND=4
    same 2 "$(find out/bugs -mindepth 1 -maxdepth 1 | wc -l)"
}

test_another_harness_or_other_variables_fix_nothing() {
    harness 'static void run(void) { if (is("past")) block[4] = 1; }'
    seeds fine past
    fuzz "${ONLY_SEEDS[@]}" --strategy plain harness.c
    sed -i 's/block\[4\]/block[3]/' harness.c
    cp harness.c other.c
    fuzz "${ONLY_SEEDS[@]}" --strategy plain other.c
    same "open false" "$(summary '.bugs[] | .status, .checked')"
    ASAN_OPTIONS=poison_heap=0 fuzz "${ONLY_SEEDS[@]}" --strategy plain harness.c
    same "open false" "$(summary '.bugs[] | .status, .checked')"
    echo 'int added;' >added.c
    fuzz "${ONLY_SEEDS[@]}" --strategy plain added.c harness.c
    same fixed "$(summary '.fixed[].status')"
}

test_two_bugs_in_one_function_keep_their_ids_through_edits() {
    harness 'static void run(void) { if (is("re"))' 'sink = block[4];' 'if (is("rewrite"))' 'block[5] = 1; }'
    seeds fine re rewrite
    fuzz "${ONLY_SEEDS[@]}" harness.c
    local before
    before=$(summary '.bugs[] | .id, .access')
    same "WRITE READ" "$(summary '.bugs[].access')"
    [[ $(summary '.bugs[0].label_text') != *'[4]'* ]] || fail "the write has the label of the read"
    sed -i '1s/^/\n\n/' harness.c
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "$before run:10 run:8" "$(summary '.bugs[] | .id, .access') $(places)"
    sed -i 's/block\[5\]/block[3]/' harness.c
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "$before" "$(summary '.fixed[], .bugs[] | .id, .access')"
}

test_a_crash_is_replayed_with_the_earlier_inputs_that_it_needs() {
    harness 'static int is_armed; static void run(void) {' \
        'if (is("fire") && is_armed) block[4] = 1;' \
        'is_armed = is("arm"); }'
    seeds one two arm three
    mkdir seeds/crashes
    printf 'fire, and more' >seeds/crashes/fire
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "run:6 1 0 arm fire" "$(places) $(summary '.bugs[0].earlier_inputs, .unreproduced') $(cat out/bugs/*/earlier/*) $(cat out/bugs/*/input)"
    shows heap-buffer-overflow out/bugs/*/reproduce
}

test_what_libfuzzer_reports_is_a_bug() {
    harness 'static void run(void) {' \
        'if (is("huge")) free(block), block = malloc(100 << 20);' \
        'if (is("exit")) exit(0);' \
        'if (is("leak")) block = malloc(9);' \
        'while (is("hang")) sink = 1; }'
    seeds fine huge exit leak hang
    start_campaign -i seeds --fuzzer libfuzzer --fuzzer-args -malloc_limit_mb=64 --strategy plain harness.c -- -fsanitize=address
    for kind in out-of-memory "fuzz target exited" leak timeout; do await grep "^new crash: $kind in" told; done
    press_ctrl_c
    shows "out-of-memory (malloc(104857600))" "out/bugs/$(summary '.bugs[] | select(.kind == "out-of-memory") | .id')/reproduce"
}

test_an_exit_code_that_afl_takes_for_a_crash_is_a_bug() {
    echo 'int getchar(void); int main(void) { return getchar() == 33 ? 7 : 0; }' >main.c
    seeds fine
    AFL_CRASH_EXITCODE=7 start_campaign -i seeds --no-cmplog --strategy plain main.c
    await grep "^new crash: exit 7" told
    press_ctrl_c
}

# tests/fixtures/campaign-format-1 has three bugs on one line, and a fourth that needs --sanitize undefined.
test_a_folder_of_the_first_release_resumes_whole() {
    cp -r "$FIXTURES/campaign-format-1" out
    mv out/harness.c .
    local ids
    ids=$(summary '.bugs[].id')
    (cd out && cksum corpus/*) >before
    refuses 3 "2 distinct bugs" finecov fuzz -o out "${ONLY_SEEDS[@]:2}" --fail-on-crash harness.c
    same "$(xargs -n1 <<<"$ids" | sort)" "$(jq -r '.bugs[] | .id, .aliases[]' out/summary.json | sort)"
    same "3 true false" "$(summary '(.bugs[0].stacks | length), .bugs[].checked')"
    for id in $(summary '.bugs[0] | .id, .aliases[]'); do shows heap-buffer-overflow "out/bugs/$id/reproduce"; done
    (cd out && cut -d' ' -f3 ../before | xargs cksum) | cmp - before
}

test_damage_to_the_records_loses_no_bug() {
    harness 'static void run(void) { if (is("past")) block[4] = 1;' 'if (is("read")) sink = block[4]; }'
    seeds fine past read
    fuzz "${ONLY_SEEDS[@]}" harness.c
    local ids
    read -ra ids < <(summary '.bugs[].id')
    truncate -s 20 "out/bugs/${ids[0]}/bug.json" out/summary.json out/coverage.db
    rm -r "out/bugs/${ids[1]}"
    fuzz "${ONLY_SEEDS[@]}" harness.c
    same "${ids[*]} run:5 run:6" "$(summary '.bugs[].id') $(places)"
}

run_tests "$@"
