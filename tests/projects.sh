#!/usr/bin/env bash
# finecov fuzz on projects with builds of their own.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

QUICK=(--time 1s --no-cmplog --criteria mcc --source project)

# A library and a program, which reads a file of the project as well as its input.
make_project() {
    mkdir -p project/lib
    cp "$FIXTURES/hidden_label.c" project/lib/door.c
    cat >project/main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);
int main(int argc, char **argv)
{
    unsigned char data[8];
    if (!fopen("main.c", "r") || !getenv("WORD") || argc != 3)
        abort();
    return LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, fopen(argv[2], "r")));
}
END
    printf '%s\n' 'CC = gcc' 'tool: main.o door.a; gcc -o tool main.o door.a && date >link/built' \
        'door.a: lib/door.c; gcc -c lib/door.c && ar rc door.a door.o' >project/Makefile
    ln -s "$PWD/project/lib" project/link
}

state_of() {
    find "$@" -path project/out -prune -o -mindepth 1 -printf '%p %s %T@\n' | sort
}

test_a_built_tree_that_ignores_cc_is_fuzzed_and_left_alone() {
    make_project
    make -sC project
    for number in $(seq 100); do seeds "open$number"; done
    state_of project seeds >before
    ln -s project/out out
    mkdir project/out
    start_campaign -i seeds --source project --strategy frontier --criteria mcc --build make --run "WORD='a b' ./tool -d @@"
    await has_hidden_label
    press_ctrl_c
    same "frontier 0" "$(summary '.rounds[].build, .crashes')" "a mature corpus starts at the frontier"
    same "lib/door.c" "$(covered "$HIDDEN" .file)"
    same "frontier1 frontier1-cmplog measure sanitized snapshot" "$(cd out/work/builds && echo *)"
    same "$(<before)" "$(state_of project seeds)"
    lacks warning told
}

test_cmake_with_a_shared_library_and_an_old_build_folder() {
    make_project
    cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(tool C)
add_library(door SHARED lib/door.c)
add_executable(tool main.c)
target_link_libraries(tool door)
END
    cmake -S project -B project/build >/dev/null
    cmake -S project -B project >/dev/null
    refuses 1 "no makefile found" finecov fuzz -o out "${QUICK[@]}" --build make --run ./tool
    seeds open0
    fuzz -i seeds "${QUICK[@]}" --build 'cmake -B build && cmake --build build' --run 'WORD=1 ASAN_OPTIONS=detect_leaks=0 build/tool -d @@'
    same "lib/door.c main.c" "$(finecov report --json out/coverage.db | jq -r '.labels[].file' | uniq | xargs)"
    same "0 true" "$(summary '.crashes, .executions > 0')"
}

test_a_build_that_fails_and_links_an_old_library_shows_the_error() {
    mkdir project
    echo 'int parse(int first) { return first > 100; }' >project/lib.c
    echo 'extern "C" int parse(int); extern "C" int LLVMFuzzerTestOneInput(const char *, long n) { return parse(n); }' >project/harness.cc
    (cd project && clang -c lib.c && ar rc libparse.a lib.o)
    echo '#include "forgotten.h"' >>project/lib.c
    for strategy in search all; do
        # shellcheck disable=SC2016 # for the build's shell
        refuses 1 "'forgotten.h' file not found" finecov fuzz -o out "${QUICK[@]}" --strategy $strategy --run ./fuzzer \
            --build '$CC -c lib.c && ar rc libparse.a lib.o; $CXX harness.cc libparse.a $LIB_FUZZING_ENGINE -o fuzzer'
    done
}

# Each library has a spelling of its own, and the sanitized build leaves symbols undefined in all of them.
test_each_spelling_of_no_undefined_symbols_is_dropped() {
    mkdir project
    echo 'int *volatile nowhere; int parse(int first) { return first == 88 ? *nowhere : 0; }' >project/lib.c
    echo 'int parse(int); int LLVMFuzzerTestOneInput(const char *data, long size) { return size ? parse(*data) : 0; }' >project/harness.c
    echo -Wl,--no-undefined >project/compiler.rsp
    echo '-z defs' >project/linker.rsp
    cat >project/build.sh <<'END'
$CC -fPIC -c lib.c
for spelling in -Wl,--no-undefined -Wl,-z,defs -Wl,-no-undefined -Wl,-zdefs -Wl,-z,relro,-z,defs -Wl,--as-needed,--no-undefined \
    '-Xlinker --no-undefined' @compiler.rsp -Wl,@linker.rsp '-z defs' '-Wl,-z -Wl,defs' '-Xlinker -z -Xlinker defs' \
    --for-linker=--no-undefined -Wl,--unresolved-symbols=report-all -Wl,--unresolved-symbols,report-all -Wl,--unresolved=report-all \
    '-fuse-ld=gold -z defs' '-fuse-ld=lld-14 -z defs'; do
    $CC --shared $spelling lib.o -o libparse.so
done
$CC -c harness.c
for spelling in '-l FuzzingEngine' -Wl,-lFuzzingEngine -lFuzzingEngine; do
    $CC harness.o -L. -lparse -Wl,-rpath,$PWD $spelling -o fuzzer
done
END
    seeds a X
    fuzz -i seeds --time 1s --fuzzer libfuzzer --sanitize address --source project --build 'sh -e build.sh' --run ./fuzzer
    contains AddressSanitizer out/bugs/*/report.txt
}

test_a_failed_rebuild_leaves_the_last_good_build() {
    make_project
    for number in $(seq 100); do seeds "open$number"; done
    # Without --round, a slow machine leaves the rebuild out as too costly.
    # shellcheck disable=SC2016 # for the build's shell
    start_campaign -i seeds "${QUICK[@]}" --strategy frontier --time 100s --round 12s --build 'case $PWD in */frontier2/*) exit 7; esac; make' --run 'WORD=1 ./tool -d @@'
    await grep "the campaign goes on with the frontier1 build" told
    await test -e out/work/rounds/2.afl/frontier1-1/fuzzer_stats
    press_ctrl_c
    same "frontier frontier true" "$(summary '.rounds[].build, .rounds[1].executions > 0')"
}

test_a_failed_first_rebuild_leaves_the_plain_build() {
    make_project
    for number in $(seq 100); do seeds "open$number"; done
    # shellcheck disable=SC2016 # for the build's shell
    fuzz -i seeds "${QUICK[@]}" --strategy frontier --build 'case $PWD in */frontier1/*) echo "out of luck"; exit 7; esac; make' --run 'WORD=1 ./tool -d @@'
    contains "the frontier1 build fails with status 7" told
    contains "out of luck" told
    contains "the campaign goes on with the plain build" told
    same "plain true" "$(summary '.rounds[].build, .executions > 0')"
}

test_ctrl_c_stops_a_build_and_all_that_it_started() {
    make_project
    start_campaign --source project --build "setsid sh -c 'sleep 300; : $PWD/out' & touch started; sleep 300" --run ./tool
    await test -e out/work/builds/plain/source/started
    kill -INT -- "-$campaign"
    wait "$campaign" && fail "status 0"
    nothing_runs || fail "the build runs on"
}

test_mistakes_in_projects_are_explained() {
    make_project
    local command=(finecov fuzz -o out "${QUICK[@]}")
    refuses 2 "--run is missing" "${command[@]}" --build make
    refuses 2 "put each of the commands" "${command[@]}" --build make tool --run ./tool
    refuses 2 "no shell runs it" "${command[@]}" --build make --run './tool < @@'
    refuses 2 "a program below --source" "${command[@]}" --build make --run /bin/true
    refuses 2 "would not build in a copy" "${command[@]}" --build "make -C $PWD/project" --run ./tool
    refuses 2 "runs in a copy of that" "${command[@]}" --build make --run "LD_LIBRARY_PATH=$PWD/project/lib ./tool"
    refuses 1 "there is no folder nowhere" "${command[@]}" --source nowhere --build make --run ./tool
    absent out
    refuses 1 "the plain build fails with status 3" "${command[@]}" --build 'seq 1000; exit 3' --run ./tool
    same "999 1000" "$(tail -n 3 refused.err | head -n 2 | xargs)"
    lacks " 900" refused.err
    mkdir elsewhere
    touch elsewhere/tool
    ln -s ../elsewhere project/away
    refuses 1 "which all builds would share" "${command[@]}" --build make --run away/tool
    same tool "$(ls elsewhere)"
    refuses 1 "the build made no program" "${command[@]}" --build make --run ./other
    refuses 1 "--disable-shared" "${command[@]}" --build 'echo : >tool; chmod +x tool' --run ./tool
    refuses 1 "compiled no C file through finecov" "${command[@]}" --build '/usr/bin/gcc main.c lib/door.c -o tool' --run ./tool
}

run_tests "$@"
