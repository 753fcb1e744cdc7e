#!/usr/bin/env bash
# When a campaign builds, and when it does not.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

BRIEF=(--time 1s --no-cmplog --fuzzer-args '-E 1')
PROJECT=(--source project --build make --run ./tool)

# The compiler notes in `compiled` each file that it makes an object of.
make_project() {
    mkdir -p project/first outside
    echo '#define LIMIT 4' >outside/limit.h
    echo '#include <stdlib.h>
          #include <limit.h>
          void put(int at) { char *volatile block = malloc(LIMIT); block[at & 3] = 1; free(block); }' >project/put.c
    echo 'int getchar(void); void put(int); int main(void) { put(getchar()); }' >project/main.c
    # shellcheck disable=SC2016 # for make
    printf '%s\n' 'tool: main.o libput.so; $(CC) main.o -L. -lput -Wl,-rpath,$(CURDIR) -o tool' \
        'libput.so: put.o; $(CC) -shared put.o -o libput.so' "CFLAGS = -fPIC -MD -Ifirst -I$PWD/outside" >project/Makefile
    cat >afl-clang-fast <<END
#!/bin/sh
case "\$*" in *" -c "*) echo "\$*" | grep -oE '(main|put)\.o' >>"$PWD/compiled" ;; esac
exec afl-clang-fast "\$@"
END
    chmod +x afl-clang-fast
    export FINECOV_CC=$PWD/afl-clang-fast
    seeds 3
}

# builds NAMES OBJECTS [OPTIONS]: a campaign on the project makes these builds, and compiles these files.
builds() {
    : >compiled
    fuzz -i seeds "${BRIEF[@]}" "${PROJECT[@]}" "${@:3}"
    same "$1 | $2" "$(sed -n 's/^building //p' told | xargs) | $(sort -u compiled | xargs)"
}

test_only_what_has_changed_is_built_again() {
    make_project
    local all="plain search sanitized"
    builds "$all" "main.o put.o"
    builds "" ""
    builds "search" "main.o put.o" --criteria memory
    builds "search" "main.o put.o"
    echo >>project/main.c
    builds "$all" "main.o"
    same "main.c put.c" "$(jq -r .file out/work/builds/search/labels.log | xargs -n1 basename | sort | xargs)"
    echo >>afl-clang-fast
    builds "$all" "main.o put.o"
    same 1 "$(find out/work/compiled/plain -mindepth 1 -maxdepth 1 | wc -l)"
    OTHER=1 builds "$all" ""
}

test_a_changed_or_a_new_header_is_noticed() {
    make_project
    local all="plain search sanitized"
    builds "$all" "main.o put.o"
    touch -r outside/limit.h stamp
    sed -i s/4/3/ outside/limit.h
    touch -r stamp outside/limit.h
    builds "$all" "put.o"
    same "put" "$(summary '.bugs[].function')"
    cp -a out moved
    echo '#define LIMIT 8' >project/first/limit.h
    builds "$all" "put.o"
    same "0 1" "$(summary '.bugs, .fixed | length')"

    rm -r out project moved/work
    if "$(echo moved/bugs/*/reproduce)" 2>shown; then fail "it does not reproduce"; fi
    contains "heap-buffer-overflow" shown
}

# Each change makes the program exit with another status.
test_indirect_changes_are_noticed() {
    mkdir sub inc early late
    printf '%s\n' '#include "sub/a.h"' '#include <far.h>' '#if __has_include("local.h")' '#define LOCAL 8' '#else' '#define LOCAL 0' '#endif' \
        'int getchar(void); int main(void) { return getchar() > 0 ? 0 : NEAR + FAR + FLAG + LOCAL; }' >main.c
    echo '#include "near.h"' >sub/a.h
    echo '#define NEAR 0' >inc/near.h
    echo '#define FAR 0' >late/far.h
    echo -DFLAG=0 >flags
    export CPATH=$PWD/early:$PWD/late
    local status
    for change in "0 unused " "1 sub/near.h #define NEAR 1" "3 early/far.h #define FAR 2" "7 flags -DFLAG=4" "15 local.h "; do
        read -r expected file text <<<"$change"
        echo "$text" >"$file"
        fuzz "${BRIEF[@]}" main.c -- -Iinc @flags
        status=0
        out/work/builds/plain/program </dev/null || status=$?
        same "$expected" $status "after a change to $file"
    done
}

test_members_of_a_thin_archive_count() {
    make_project
    # shellcheck disable=SC2016 # for make
    printf '%s\n' 'tool: main.o put.o; ar crTD libput.a put.o && $(CC) main.o -L. -lput -o tool' "CFLAGS = -I$PWD/outside" >project/Makefile
    builds "plain search sanitized" "main.o put.o"
    sed -i s/4/3/ outside/limit.h
    builds "plain search sanitized" "put.o"
    same "put heap-buffer-overflow" "$(summary '.bugs[] | .function, .kind')"
}

test_an_edit_during_a_build_is_noticed() {
    make_project
    cat >afl-clang-fast <<END
#!/bin/sh
afl-clang-fast "\$@" || exit
case "\$*" in *put.o*put.c*) [ -e "$PWD/edited" ] || { sleep 0.05 && sed -i s/4/5/ "$PWD/outside/limit.h" && : >"$PWD/edited"; } ;; esac
END
    builds "plain search sanitized" ""
    builds plain ""
}

test_the_users_sanitizers_hide_nothing() {
    echo '#include <stdlib.h>
          volatile int most = 0x7fffffff, sum; char *volatile block;
          int LLVMFuzzerTestOneInput(const char *data, size_t size) {
              if (size == 0 || data[0] != 33) return 0;
              sum = most + (int)size, block = malloc(4);
              block[4] = 1; return 0; }' >harness.c
    seeds fine '!'
    fuzz -i seeds "${BRIEF[@]}" harness.c -- -fsanitize=address -fno-sanitize-recover=all
    same "WRITE signed-integer-overflow" "$(summary '.bugs[].access, .arithmetic[].kind')"
    for flag in -O2 -fsanitize=memory; do
        rm -r out
        UBSAN_OPTIONS=halt_on_error=1 fuzz -i seeds "${BRIEF[@]}" harness.c -- $flag
        same "WRITE signed-integer-overflow" "$(summary '.bugs[].access, .arithmetic[].kind')" $flag
        lacks "build fails" told
    done
}

test_a_build_that_cannot_start_fixes_nothing() {
    make_project
    sed -i s/4/3/ outside/limit.h
    afl-clang-fast -Ioutside project/*.c -o fuzzed
    clang -g -fsanitize=address -shared -fPIC -Ioutside project/put.c -o libput.so
    clang -g -fsanitize=address project/main.c -L. -lput -o checked
    LD_LIBRARY_PATH=$PWD fuzz -i seeds "${BRIEF[@]}" fuzzed checked
    refuses 1 "error while loading shared libraries" finecov fuzz -o out "${BRIEF[@]}" fuzzed checked
    same "put open" "$(summary '.bugs[] | .function, .status')"
}

test_c_files_under_gcc_are_built_once() {
    echo '#include "limit.h"
          int getchar(void); int main(void) { return getchar() > LIMIT; }' >main.c
    echo '#define LIMIT 4' >limit.h
    export FINECOV_CC=afl-gcc
    fuzz "${BRIEF[@]}" main.c
    fuzz "${BRIEF[@]}" main.c
    lacks building told
    echo '#define LIMIT 5' >limit.h
    fuzz "${BRIEF[@]}" main.c
    contains "building plain" told
    fuzz "${BRIEF[@]}" main.c -- -DOTHER
    contains "building plain" told
}

test_a_damaged_cache_is_made_anew() {
    make_project
    sed -i s/4/3/ outside/limit.h
    builds "plain search sanitized" "main.o put.o"
    truncate -s 100 out/work/builds/plain/source/libput.so out/work/builds/sanitized/stamp-* out/work/checked
    find out/work/compiled -name 0 -exec truncate -s 100 {} +
    chmod -x out/work/builds/search/source/tool
    truncate -s 100 out/programs/*/tool
    builds "plain search sanitized" "main.o put.o"
    if "$(echo out/bugs/*/reproduce)" 2>shown; then fail "it does not reproduce"; fi
    contains heap-buffer-overflow shown
    same "put true 0" "$(summary '.bugs[].function, .bugs[].checked, .unchecked')"
}

test_fuzzing_starts_on_the_first_build_and_ends_on_time() {
    make_project
    # shellcheck disable=SC2016 # for the build's shell
    fuzz -i seeds --time 8s --source project --run ./tool --build 'case $PWD in */plain/*) ;; *) sleep 300 ;; esac; make'
    same "true true true" "$(summary '.executions > 0, .seconds < 11, .unchecked > 0')"
    contains "the sanitized build is not ready" told
    cp -r out unmeasured && rm -f unmeasured/coverage.db
    refuses 3 "no coverage has been measured" finecov report unmeasured --fail-under 50
    contains "Run the campaign again" refused.out
    contains "have not run under AddressSanitizer" said
    nothing_runs || fail "a build runs on"
}

test_without_a_search_build_the_fuzzer_goes_on() {
    make_project
    # shellcheck disable=SC2016 # for the build's shell
    fuzz -i seeds --time 1s --source project --run ./tool --build 'case $PWD in */search/*) exit 7 ;; esac; make'
    contains "the fuzzer goes on without the search" told
    same "true true" "$(summary '.executions > 0, .criteria != {}')"
}

test_builds_of_the_users_own() {
    AFL_QUIET=1 afl-clang-fast -O2 "$FIXTURES/bugs.c" -o fuzzed
    FINECOV_MODE=search finecov-cc -O2 "$FIXTURES/bugs.c" -o searched
    clang -g -fsanitize=address "$FIXTURES/bugs.c" -o sanitized
    seeds fine past
    fuzz -i seeds --time 2s --args @@ sanitized searched fuzzed
    lacks building told
    same "peek true true" "$(summary '(.bugs[] | select(.kind == "heap-buffer-overflow") | .function), .search.executions > 0, .rounds[0].executions > 0')"

    rm -r out
    clang -g -fsanitize=fuzzer,address "$FIXTURES/hidden_label.c" -o harness
    fuzz --time 1s --run ./harness
    contains "none of the builds is a search build" told
    same "libfuzzer true 0" "$(summary '.fuzzer, .executions > 0, .unchecked')"
    contains "No crash was found" out/report/index.html

    refuses 2 "none of the builds is a fuzzer's" finecov fuzz -o out searched
    refuses 2 "builds of the same kind" finecov fuzz -o out harness sanitized
    refuses 2 "is a build for AFL++" finecov fuzz -o out --fuzzer libfuzzer fuzzed
    refuses 2 "that strategy needs builds of finecov's own" finecov fuzz -o out --strategy all fuzzed
    refuses 2 "give either builds or C files" finecov fuzz -o out fuzzed "$FIXTURES/bugs.c"
    refuses 2 "--build is missing" finecov fuzz -o out --run ./nothing
    refuses 1 "was built without a fuzzer" finecov fuzz -o out /bin/true
}

run_tests "$@"
