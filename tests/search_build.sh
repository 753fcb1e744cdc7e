#!/usr/bin/env bash
# Search builds by themselves: their distances, their labels on memory, and how they link.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_STRICT=1 FINECOV_MODE=search
FIXTURES=$TESTS/fixtures
RUNTIME=$TESTS/../runtime/search

# stops REPORT COMMAND...: it aborts, and says so in `told`.
stops() {
    local status=0
    "${@:2}" 2>told || status=$?
    same 134 "$status" "status of ${*:2}"
    contains "$1" told
}

# has_distances COMPILER
has_distances() {
    export FINECOV_CC=$1 FINECOV_CRITERIA=all FINECOV_PRUNE=0
    finecov-cc -w -O2 -I"$TESTS/../include" -c "$FIXTURES/distances.c"
    gcc -w -D_GNU_SOURCE -I"$RUNTIME" distances.o "$FIXTURES/print_distances.c" "$RUNTIME"/{units,access,closest,compare,heap,malloc,place}.c -o program
    FINECOV_SEARCH=1 ./program >distances
    labels_of '.id, .line, .criterion, .variant' "$FIXTURES/distances.c" -- -w -I"$TESTS/../include" >labels
    grep -n '; *\/\*\|{ *\/\*' "$FIXTURES/distances.c" | sed 's|:.*/\* | |; s| \*/||' >expected
    # Of several labels of one variant on a line, the first is the outermost.
    awk 'FILENAME == "distances" { distance[$1] = $2; next }
        FILENAME == "labels" { id = $1; sub(/^[^ ]* /, ""); if (!($0 in ids)) ids[$0] = id; next }
        { sub(/ [^ ]*$/, ""); print $0, !($0 in ids) ? "no label" : ids[$0] in distance ? distance[ids[$0]] : "none" }' \
        distances labels expected >actual
    same "$(<expected)" "$(<actual)"
}

test_distances_under_gcc() { has_distances gcc; }
test_distances_under_clang() { has_distances clang; }

# sees_each_access COMPILER LEVEL
sees_each_access() {
    local line name kind values
    FINECOV_CC=$1 finecov-cc -w "$2" -pthread "$FIXTURES/accesses.c" -o accesses
    grep -n '; *\/\* [a-z]*: ' "$FIXTURES/accesses.c" | sed 's|:.*/\* \([a-z]*\): \([^,]*\), \(.*\) \*/|,\1,\2,\3|' >expected
    same 26 "$(wc -l <expected)"
    while IFS=, read -r line name kind values; do
        ./accesses "$name" 0 <<<ab || fail "$name is no fault"
        stops "finecov: $kind at " ./accesses "$name" 1 <<<ab
        contains "accesses.c:$line in " told
        contains "$values" told
        [[ $name == other ]] || lacks unconfirmed told
    done <expected
}

test_accesses_under_gcc() { sees_each_access gcc -O2; }
test_accesses_under_clang() { sees_each_access clang -O0; }
test_accesses_under_clang_19() { sees_each_access clang-19 -O2; }

write_library() {
    echo 'int peek(const char *bytes, unsigned long at) { return at > 200 ? 0 : bytes[at]; }' >peek.c
    cat >harness.cc <<'END'
#include <string>
extern "C" int peek(const char *, unsigned long);
extern "C" int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    char *copy = new char[8]();
    peek(copy, std::string(data, data + size).size());
    delete[] copy;
    return 0;
}
END
    printf 1234567 >fits
    printf 12345678 >overflows
}

runs_harness() {
    "$1" fits
    stops "finecov: past the end at peek.c:1 in peek: bytes[at]" "$1" fits overflows
    contains "running overflows" told
}

test_harness_links_in_each_way() {
    write_library
    finecov-cc -O2 -fsanitize=fuzzer-no-link -c peek.c
    finecov-cc -fsanitize=fuzzer harness.cc peek.o -o by-flag
    runs_harness ./by-flag
    # The harness is in an archive, and the engine is a library that is never opened.
    finecov-cc g++ -c harness.cc && ar rc harness.a harness.o peek.o
    LIB_FUZZING_ENGINE=/nowhere/libFuzzer.a finecov-cc g++ /nowhere/libFuzzer.a harness.a -o by-variable
    runs_harness ./by-variable
    echo '-fsanitize=undefined,fuzzer harness.o peek.o' >arguments
    finecov-cc g++ @arguments -o from-file
    runs_harness ./from-file
    finecov-cc g++ -static -fsanitize=fuzzer harness.a -o static
    runs_harness ./static
    finecov-cc g++ -fsanitize=fuzzer -L. -l:harness.a -o only-libraries
    runs_harness ./only-libraries
    clang++ -fsanitize=fuzzer-no-link -c harness.cc -o foreign.o
    finecov-cc clang++ -fsanitize=fuzzer,address -fno-sanitize=address -static-libstdc++ foreign.o peek.o -o mixed
    runs_harness ./mixed
    lacks libstdc++ <(readelf -d mixed)
    cp harness.cc header.hpp
    finecov-cc g++ header.hpp -o header.gch
}

test_shared_library_finds_the_runtime_in_the_program() {
    write_library
    FINECOV_CC=gcc finecov-cc -O2 -fPIC -fvisibility=protected -shared -Wl,--no-undefined peek.c -o libpeek.so
    finecov-cc -fsanitize=fuzzer harness.cc "$PWD/libpeek.so" -o linked
    runs_harness ./linked
    FINECOV_MODE=off finecov-cc clang++ -fsanitize=fuzzer harness.cc "$PWD/libpeek.so" -o foreign
    ./foreign overflows 2>told
    contains "Executed overflows" told
}

test_label_that_stops_the_program_is_covered() {
    write_library
    finecov-cc -fsanitize=fuzzer harness.cc peek.c -o program
    same "" "$(covered_by .criterion 1234567 ./program | grep memory)"
    stops "past the end" ./program overflows
    same "$(sed -n 's/^  label //p' told) bytes[at] is past the end" \
        "$(covered_by 'select(.criterion == "memory") | .id, .predicate' 12345678 ./program | grep .)"
    same crashed "$(sqlite3 one.db 'SELECT outcome FROM inputs')"
}

test_other_modes_count_memory_and_have_the_same_ids() {
    local source=$FIXTURES/accesses.c
    export FINECOV_CC=clang
    labels_of '.criterion, .id' --criteria all "$source" -- -w >search.ids
    contains memory search.ids
    FINECOV_MODE=measure labels_of '.criterion, .id' --criteria all "$source" -- -w >measure.ids
    same "$(grep -v ^memory search.ids)" "$(<measure.ids)"
    FINECOV_MODE=guide finecov labels --json --criteria memory "$source" -- -w >guide.json
    same "$(finecov labels --json "$source" -- -w | jq -c '.criteria.memory | [0, .candidates]')" \
        "$(jq -c '.criteria.memory | [.labels, .skipped["needs-search-build"]]' guide.json)"
}

test_cases_have_labels() {
    cat >cases.c <<'END'
#include <stdio.h>
int main(void)
{
    signed char letter = getchar();
    switch (letter) {
    case 'a': switch (getchar()) { case 'x' ... 'z': case '0': break; }
    case -1: case 300: break;
    }
    return 0;
}
END
    export FINECOV_CRITERIA=cases FINECOV_CC=gcc
    same "5 case 97,5 case -1,5 no case,6 case 48" "$(labels_of '.line, .variant' cases.c -- -w | paste -sd,)"
    for FINECOV_MODE in measure search; do
        finecov-cc -w cases.c -o program
        same "case 97,case 48" "$(covered_by .variant a0 ./program | paste -sd,)"
        same "no case" "$(covered_by .variant b ./program)"
    done
}

test_bad_frees_stop_the_program() {
    cat >frees.c <<'END'
#include <stdlib.h>
int main(int count, char **values)
{
    char *volatile block = malloc(4);
    free(block + (count == 2));
    free(block);
}
END
    finecov-cc frees.c -o frees
    stops "finecov: double free" ./frees
    stops "finecov: bad free" ./frees inside
}

test_own_allocator_and_sanitizer_keep_their_heaps() {
    cat >own.c <<'END'
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
void *__libc_malloc(size_t), __libc_free(void *);
static volatile int calls;
#ifdef OWN
void *malloc(size_t size) { return calls++, __libc_malloc(size); }
void free(void *block) { __libc_free(block); }
#endif
int main(int count, char **values)
{
    char *volatile block = realloc(malloc(2), 4);
    block[count + 2] = 1;
    mallopt(M_TOP_PAD, 0);
    free(block), free(block = strdup("a")), free(block = calloc(1, 1));
    return calls > 0 ? 7 : 0;
}
END
    finecov-cc -DOWN own.c -o own
    same 7 "$(./own || echo $?)"
    finecov-cc -static own.c -o static
    ./static
    echo '{ global: main; local: *; };' >versions
    finecov-cc -Wl,--version-script=versions own.c -o hidden
    ./hidden
    finecov search -o out --time 100ms -- ./hidden >said 2>told
    contains "the bounds of heap blocks are not known" told
    finecov-cc -fsanitize=address own.c -o sanitized
    ./sanitized
    ASAN_OPTIONS=abort_on_error=1:symbolize=0 stops heap-buffer-overflow ./sanitized more
}

test_small_address_space_is_refused() {
    echo 'void *malloc(unsigned long); int main(void) { return !malloc(1); }' >main.c
    refuses 1 "needs 64-bit addresses" finecov-cc -m32 main.c
    finecov-cc main.c -o program
    refuses 1 "ulimit -v unlimited" prlimit --as=$((8 << 30)) ./program
    refuses 1 "ulimit -v unlimited" prlimit --as=$((8 << 30)) finecov search -o out -- ./program
}

run_tests "$@"
