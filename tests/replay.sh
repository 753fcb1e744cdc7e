#!/usr/bin/env bash
# How finecov cover runs programs: the fork server, corpora, second runs and test suites; and finecov minimize.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_MODE=measure FINECOV_CRITERIA=cc FINECOV_STRICT=1

# label FIELDS PREDICATE: from c.db.
label() {
    finecov report --json c.db | jq -r --arg predicate "$2" ".labels[] | select(.predicate == \$predicate) | [$1] | join(\" \")"
}

# make_inputs FOLDER TEXT...: each in a file of that name.
make_inputs() {
    mkdir -p "$1"
    for text in "${@:2}"; do printf %s "$text" >"$1/$text"; done
}

build_unruly() {
    finecov-cc -O1 -pthread "$TESTS/fixtures/unruly.c" -o unruly "$@"
    export RUNS=$PWD/runs
}

all_counts() {
    finecov report --json "$1" | jq -c '.labels[] | [.id, .covering_inputs, .reaching_inputs, .site_runs, .first_input]'
}

test_a_fork_server_gives_what_starting_anew_does() {
    make_inputs corpus a b thread exit fork orphan abort
    for build in "" -static -m32 -fsanitize=address; do
        build_unruly $build
        rm -f runs ./*.db
        finecov cover -j 1 -i corpus -o c.db -- ./unruly >out
        contains "7 inputs, of which 1 crashed and 0 timed out" out
        same 1 "$(sort -u runs | wc -l)" "parents of the runs, '$build'"
        [[ $(sort -u runs) != finecov ]] || fail "there was no server, '$build'"
        finecov cover -j 3 -i corpus -o parallel.db -- ./unruly >/dev/null
        finecov cover -i corpus -o script.db -- sh -c 'cat | ./unruly' >/dev/null
        finecov cover -i corpus -o chain.db -- sh -c 'test -f @@ && cat @@ >copy.$$; exec ./unruly <copy.$$' >/dev/null
        for other in parallel script chain; do
            same "$(all_counts c.db)" "$(all_counts $other.db)" "$other, '$build'"
        done
    done
    same "1 corpus/thread" "$(label .covering_inputs,.first_input 'in_thread > 0')"
    same "1 corpus/exit" "$(label .covering_inputs,.first_input 'before_exit > 0')"
    same "2" "$(label .covering_inputs 'in_child > 0')"
}

test_inputs_that_misbehave_do_not_stall_the_run_or_count_for_others() {
    build_unruly
    make_inputs corpus hang flood linger daemon stop kill z1 z2
    timeout 60 finecov cover -j 1 --timeout 300ms -i corpus -o c.db -- ./unruly >out
    contains "8 inputs, of which 1 crashed and 3 timed out" out
    same 8 "$(label .covering_inputs 'length > 0')"
    (($(label .covering_inputs 'for_ever > 0') <= 3)) || fail "what was left running counts for later inputs"
    same "" "$(pgrep -f "^./unruly" -a | while read -r pid _; do [[ ! /proc/$pid/cwd -ef . ]] || echo "$pid"; done)" "processes left"
}

test_harnesses_need_no_file_argument() {
    echo 'int LLVMFuzzerTestOneInput(const char *data, unsigned long size) { return size > 1 ? *(volatile int *)0 : 0; }' >harness.c
    make_inputs corpus a b crash
    for FINECOV_CC in clang afl-clang-fast; do
        finecov-cc -w -fsanitize=fuzzer harness.c -o harness
        finecov cover -i corpus -o c.db --fresh -- ./harness >out
        finecov cover -i corpus -o behind.db --fresh -- env ./harness >/dev/null
        same "$(all_counts c.db)" "$(all_counts behind.db)"
        contains "3 inputs, of which 1 crashed and 0 timed out" out
        same "1 corpus/crash" "$(label .covering_inputs,.first_input 'size > 1')"
    done
}

test_output_of_each_fuzzer_and_when_it_found_an_input() {
    build_unruly
    for instance in out/main out/second; do
        mkdir -p $instance/{queue/.state,crashes,hangs,crashes.2026-01-01-10:00:00}
        touch $instance/{plot_data,fuzzer_stats,cmdline,.cur_input,crashes/README.txt,queue/.state/id:000000}
    done
    printf a >"out/main/queue/id:000000,time:0,execs:0,orig:seed"
    printf thread >"out/main/queue/id:000001,time:0,execs:0,orig:id:000007,src:000000,time:9000,execs:5,op:havoc,+cov"
    printf thread >"out/main/queue/id:000002,sync:second,src:000001"
    printf thread >"out/second/queue/id:000001,src:000000,time:4500,execs:70,op:flip1,pos:0"
    printf fork >"out/second/queue/id:000002,sync:gone,src:000003"
    printf abort >"out/main/crashes.2026-01-01-10:00:00/id:000000,sig:06,src:000001,time:20000,op:havoc"
    finecov cover -i out out/main/queue -o c.db -- ./unruly >printed
    contains "6 inputs, of which 1 crashed" printed
    same "3 4500" "$(label .covering_inputs,.found_ms 'in_thread > 0')"
    same "covered " "$(label .status,.found_ms 'in_child > 0')"
    make_inputs other a exit
    printf thread >other/3f2a.00000006.honggfuzz.cov
    printf thread >other/da39a3ee5e6b4b0d
    touch other/HONGGFUZZ.REPORT.TXT
    touch -d '2026-01-01 10:00:00' other/*
    touch -d '2026-01-01 10:02:00' other/3f2a*
    touch -d '2026-01-01 10:01:00' other/da39*
    finecov cover -i other -o c.db --fresh -- ./unruly >printed
    contains "4 inputs" printed
    same "other/da39a3ee5e6b4b0d 60000" "$(label .first_input,.found_ms 'in_thread > 0')"
}

test_a_second_run_replays_only_new_inputs() {
    build_unruly
    make_inputs corpus a b c thread
    touch -d '1 hour ago' corpus/*
    finecov cover -i corpus -o c.db -- ./unruly >/dev/null
    mv corpus/thread corpus/renamed
    make_inputs corpus exit
    rm runs
    finecov cover -i corpus -o c.db -- ./unruly >out 2>notes
    contains "new inputs, added to the 4 in c.db: 1" notes
    same 2 "$(wc -l <runs)" "runs: the new input, and one that checks the build"
    finecov cover -i corpus -o whole.db -- ./unruly >/dev/null
    same "$(all_counts whole.db)" "$(all_counts c.db)"
    make_inputs more fork
    finecov cover -i more -o c.db -- ./unruly >out 2>notes
    contains "6 inputs" out
    finecov cover -i more -o c.db --fresh -- ./unruly >out
    contains "1 input," out
}

test_libraries_count_and_another_build_is_noticed() {
    cat >main.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int linked(int);
int main(void) {
    int first = getchar();
    if (first == 'p') ((int (*)(int))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugin"))(getchar());
    return linked(first);
}
END
    echo 'int ready; __attribute__((constructor)) static void start(void) { if (ready == 0) ready = 1; }
          int linked(int c) { return c == 97; }' >linked.c
    echo 'int limit = 1; int plugin(int c) { return c == 49; }' >plugin.c
    build() { finecov-cc -shared -fPIC "$1.c" -o "$2"; }
    build linked liblinked.so
    build plugin plugin.so
    make_inputs corpus a b p1 p2
    measure() { finecov cover -j 1 -i corpus -o c.db -- ./main "$@" >out 2>notes; }
    for mode in off measure; do
        FINECOV_MODE=$mode finecov-cc main.c -L. -llinked -Wl,-rpath,"$PWD" -o main
        measure
        same "4,1 4,1 2" "$(label .covering_inputs 'ready == 0'),$(label .covering_inputs,.reaching_inputs 'c == 97'),$(
            label .covering_inputs,.reaching_inputs 'c == 49')" "main built in mode $mode"
    done
    contains "of another build" notes
    measure
    contains "added to the 4 in c.db: 0" notes
    sed -i 's/limit = 1/limit = 2/' plugin.c
    build plugin plugin.so
    measure
    contains "of another build" notes
    contains "4 inputs" out
    finecov report c.db.old >/dev/null
    rm corpus/p?
    measure
    contains "added to the 4 in c.db: 0" notes
    measure --flag
    contains "of another build" notes
}

test_a_changed_input_a_longer_limit_and_a_program_behind_another() {
    echo '#include <unistd.h>
          extern int pause_us; int main(void) { usleep(pause_us); return pause_us > 5; }' >main.c
    build() { echo "int pause_us = $1;" >pause.c && finecov-cc main.c pause.c -o main; }
    measure() { finecov cover -i corpus -o corpus/c.db "$@" -- env ./main >out 2>notes; }
    make_inputs corpus a
    build 300000
    measure --timeout 100ms
    measure --timeout 100ms
    contains "1 input, of which 0 crashed and 1 timed out" out
    measure --timeout 9s
    contains "1 input, of which 0 crashed and 0 timed out" out
    echo b >corpus/a
    measure
    same "corpus/a (since changed),corpus/a" "$(sqlite3 corpus/c.db 'SELECT group_concat(path) FROM inputs')"
    build 1
    measure
    contains "of another build" notes
}

test_what_a_library_sets_up_before_main_is_not_shared_between_inputs() {
    echo '#include <fcntl.h>
          #include <signal.h>
          #include <stdlib.h>
          int file; __attribute__((constructor)) static void start(void) {
              if (getenv("IGNORES")) signal(SIGCHLD, SIG_IGN); else file = open("early.c", O_RDONLY); }' >early.c
    echo 'extern int file; long read(int, void *, unsigned long); int main(void) { char c[999]; return read(file, c, 999) > 0; }' >main.c
    clang -shared -fPIC early.c -o libearly.so
    finecov-cc main.c -L. -learly -Wl,-rpath,"$PWD" -o main
    make_inputs corpus a b c
    finecov cover -j 1 -i corpus -o c.db -- ./main >/dev/null
    same 3 "$(label .covering_inputs 'read(file, c, 999) > 0')"
    IGNORES=1 finecov cover --fresh -j 1 -i corpus -o c.db -- ./main >out
    contains "0 crashed" out
}

test_files_of_one_name_under_different_roots_stay_apart() {
    for name in a b; do
        mkdir $name
        echo "int main(int n, char **v) { return n > 1; } /* $name */" >$name/main.c
        (cd $name && finecov-cc main.c -o program)
    done
    finecov cover -o c.db -- sh -c 'a/program; b/program one; true' >out
    same "total 4 2 2 0 0 50.0%" "$(tail -n 1 out | xargs)"
    same "SF:$PWD/a/main.c SF:$PWD/b/main.c" "$(finecov report --lcov c.db | grep ^SF | sort | xargs)"
}

test_an_interrupted_run_goes_on() {
    build_unruly
    make_inputs corpus a b hang z
    touch -d 2026-01-01 corpus/*
    (until [[ -e runs && $(wc -l <runs) == 3 ]]; do sleep 0.05; done && pkill -TERM -P $$ -x finecov) &
    finecov cover -j 1 --timeout 1m -i corpus -o c.db -- ./unruly 2>notes || true
    contains "interrupted after 2 inputs" notes
    finecov cover --timeout 200ms -i corpus -o c.db -- ./unruly >/dev/null 2>notes
    contains "added to the 2 in c.db: 2" notes
}

test_a_test_suite_is_measured_as_it_runs() {
    build_unruly
    printf 'check:\n\t@echo testing\n\t@printf thread | ./unruly\n\t@cd / && printf fork | %s/unruly\n' "$PWD" >Makefile
    finecov cover -o c.db -- make check >out
    same $'testing\nmake check: a test suite' "$(head -n 2 out)"
    same "covered covered unreached" "$(label .status 'in_thread > 0') $(label .status 'in_child > 0') $(label .status 'before_exit > 0')"
    refuses 1 "ended with status 7" finecov cover -o c.db -- sh -c 'printf exit | ./unruly; exit 7'
    same "covered unreached" "$(label .status 'before_exit > 0') $(label .status 'in_thread > 0')"
    refuses 1 "FINECOV_MODE=measure" finecov cover -o c.db -- true
    refuses 2 "give -i a folder" finecov cover -o c.db -- ./unruly @@
}

test_a_libtool_script_is_refused_with_a_cure_that_works() {
    cp "$TESTS"/fixtures/project/*.[ch] .
    {
        for name in either main; do libtool --mode=compile --tag=CC finecov-cc -c $name.c; done
        libtool --mode=link --tag=CC finecov-cc either.lo -rpath /nowhere -o libeither.la
        libtool --mode=link --tag=CC finecov-cc main.lo libeither.la -o program
    } >log
    make_inputs corpus a
    refuses 1 "libtool --mode=execute" finecov cover -i corpus -o c.db -- ./program
    libtool --mode=execute finecov cover -i corpus -o c.db -- ./program >/dev/null
    finecov report c.db >out
    contains either.c out
}

test_being_killed_or_out_of_room_leaves_the_last_file_whole() {
    build_unruly
    make_inputs corpus a thread
    make_inputs more {1..150}
    finecov cover -i corpus -o good.db -- ./unruly >/dev/null
    for pause in 0.0{1..9} 0.{10..30..4}; do
        cp good.db c.db
        TMPDIR=$PWD timeout --foreground -s KILL "$pause" finecov cover -i more -o c.db -- ./unruly >/dev/null 2>&1 || true
        cmp -s c.db good.db || same 152 "$(finecov report --json c.db | jq .inputs)" "inputs after $pause s"
    done
    # A limit on the size of files fails writes as a full disk does: first that of the record, then of the database.
    for kibibytes in 1 16; do
        cp good.db c.db
        refuses 1 "room" bash -c "trap '' XFSZ; ulimit -f $kibibytes; RUNS=/dev/null finecov cover -i more -o c.db -- ./unruly"
        cmp c.db good.db
    done
}

test_progress_is_shown_on_a_terminal() {
    build_unruly
    make_inputs corpus a hang
    script -qec "finecov cover -i corpus -o c.db --timeout 500ms -- ./unruly" typescript >/dev/null
    contains "[###############               ] 1 of 2 inputs" typescript
}

test_minimize_keeps_the_labels_with_few_small_inputs() {
    build_unruly
    make_inputs corpus a bb ccc thread threads exit abort aborts
    mkdir corpus/deeper
    printf fork >corpus/deeper/exit
    finecov minimize -i corpus -o small/ -- ./unruly >out
    contains "small: 4 of 9 inputs" out
    contains "that crash or time out, kept for labels that no other covers: 1" out
    same "abort exit fork thread" "$(for input in small/*; do cat "$input" && echo; done | sort | xargs)"
    finecov cover -i corpus -o whole.db -- ./unruly >/dev/null
    finecov cover -i small -o small.db -- ./unruly >/dev/null
    same "[[],[]]" "$(finecov diff --json whole.db small.db | jq -c '[.only_a, .only_b]')"
    refuses 1 "small exists, and is not an empty folder" finecov minimize -i corpus -o small -- ./unruly
    refuses 1 "no coverage was recorded" finecov minimize -i corpus -o none -- true
    refuses 2 "'0' is not a number of jobs" finecov minimize -j 0 -i corpus -o none -- ./unruly
    absent none
}

run_tests "$@"
