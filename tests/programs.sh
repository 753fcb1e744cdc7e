#!/usr/bin/env bash
# Programs that start slowly, open plugins, leave daemons or go by the name of their input, in cover, search and fuzz.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

# finds_a_bug COMMAND ARGUMENTS...: and its script shows it.
finds_a_bug() {
    rm -rf out
    start_finecov "$1" -o out --time 10m "${@:2}"
    await grep -E '^(found|new crash)' told
    press_ctrl_c
    same "1 0" "$(summary '(.bugs | length), .hangs')"
    if sh out/bugs/*/reproduce >reproduced 2>&1; then fail "the script shows no bug"; fi
    grep -qiE 'abort|ABRT' reproduced || fail "$(<reproduced)"
}

# reaches FUNCTION ARGUMENTS OF COVER...
reaches() {
    finecov cover --fresh -o c.db "${@:2}" >/dev/null
    same true "$(finecov report --json c.db | jq "any(.labels[]; .function == \"$1\" and .status == \"covered\")")" "whether $1 is reached"
}

write_tool() {
    cat >tool.c <<END
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int parse(FILE *file) {
    if (getc(file) > 127)
        abort();
    return 0;
}
int main(int argc, char **argv) { return $1 ? parse(fopen($2, "rb")) : 1; }
END
    FINECOV_MODE=search finecov-cc -w tool.c -o searched
}

test_a_program_that_goes_by_the_extension() {
    write_tool 'strstr(argv[1], ".cfg")' 'argv[1]'
    mkdir seeds && printf a >seeds/one.cfg && printf b >seeds/two.cfg && printf c >seeds/notes.txt
    finds_a_bug search -i seeds -- ./searched @@
    contains "ends in .cfg, though 1 of the seeds" told
    reaches parse -i out/corpus -- ./searched @@
    finds_a_bug fuzz -i seeds --strategy plain --no-cmplog --args @@ tool.c
    finds_a_bug fuzz --args @@ --fuzzer-args '-e cfg' tool.c
}

test_a_program_that_reads_a_fixed_path_or_a_variable() {
    write_tool 1 'getenv("INPUT") ? getenv("INPUT") : "settings"'
    seeds a
    refuses 2 "ln -sf /dev/stdin settings" finecov fuzz -o out --fuzzer-args '-f settings' tool.c
    mkdir project && cp tool.c project
    finds_a_bug fuzz -i seeds --source project --build 'cc tool.c -o tool' --run 'INPUT=@@ ./tool'
    ln -sf /dev/stdin settings
    reaches parse -i seeds -- ./searched
    finds_a_bug search -i seeds -- ./searched
    finds_a_bug fuzz -i seeds tool.c
}

test_the_start_of_a_harness_does_not_count_against_an_input() {
    cat >harness.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int LLVMFuzzerInitialize(int *count, char ***values) {
    FILE *starts = fopen(STARTS, "a");
    return fputs("started\n", starts) + fclose(starts) + usleep(400000);
}
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    if (size > 0 && data[0] > 127)
        abort();
    return 0;
}
END
    local flag=-DSTARTS=\"$PWD/starts\"
    seeds a b c d e
    FINECOV_MODE=measure FINECOV_CC=clang finecov-cc "$flag" -fsanitize=fuzzer harness.c -o measured
    reaches LLVMFuzzerTestOneInput -i seeds/* --timeout 200ms -- ./measured
    FINECOV_MODE=search finecov-cc "$flag" -fsanitize=fuzzer harness.c -o searched
    rm starts
    reaches LLVMFuzzerTestOneInput -j 1 -i seeds --timeout 200ms -- ./searched
    same 2 "$(wc -l <starts)" "starts: one that is timed, and one for all inputs"
    finds_a_bug search -i seeds --timeout 200ms -- ./searched
    finds_a_bug fuzz -i seeds --timeout 200ms harness.c -- "$flag"
}

# Only a fuzzer that sees the plugin's branches gets through them.
test_a_plugin_gives_the_fuzzer_its_coverage() {
    mkdir project
    cat >project/plugin.c <<'END'
#include <stdlib.h>
static volatile int depth;
int parse(const unsigned char *data) {
    if (data[0] > 200 && ++depth && data[1] > 200 && ++depth && data[2] > 200)
        abort();
    return 0;
}
END
    cat >project/host.c <<'END'
#include <dlfcn.h>
#include <unistd.h>
int main(void) {
    unsigned char data[3] = {0};
    read(0, data, sizeof data);
    return ((int (*)(const unsigned char *))dlsym(dlopen("./plugin.so", RTLD_NOW), "parse"))(data);
}
END
    local build='cc -w -shared -fPIC plugin.c -o plugin.so && cc -w host.c -o host -ldl'
    seeds abc
    finds_a_bug fuzz -i seeds --strategy plain --no-cmplog --source project --build "$build" --run ./host
    (($(sed -n 's/.*Target map size: \([0-9]*\).*/\1/p' out/work/rounds/*.log | head -n 1) > 8)) || fail "the plugin has no room in the map"
    cd project
    FINECOV_MODE=measure sh -c "${build//cc /finecov-cc }"
    reaches parse -i ../seeds -- ./host
    contains "1 input, of which 0 crashed" <(finecov report c.db)
    FINECOV_MODE=search sh -c "${build//cc /finecov-cc }"
    finds_a_bug search -i ../seeds -- ./host
}

test_a_daemon_counts_for_its_input_and_does_not_run_on() {
    cat >daemon.c <<'END'
#include <stdio.h>
#include <unistd.h>
static int late(int c) { return c == 'D' ? 0 : pause(); }
int main(void) {
    int c = getchar(), ends[2];
    pipe(ends);
    if (fork() == 0) {
        setsid();
        close(ends[1]);
        usleep(100000);
        _exit(late(c));
    }
    close(ends[1]);
    return read(ends[0], &c, 1);
}
END
    FINECOV_MODE=search finecov-cc -w daemon.c -o out.program
    seeds D
    reaches late -i seeds --timeout 20s -- ./out.program
    start_finecov search -i seeds -o out --time 10m --timeout 200ms -- "$PWD/out.program"
    await grep exec/s told
    (($(pgrep -cf "^$PWD/out.program") < 10)) || fail "daemons pile up"
    press_ctrl_c
}

run_tests "$@"
