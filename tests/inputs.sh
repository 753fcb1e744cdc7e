#!/usr/bin/env bash
# Seeds as people have them, and paths with any character.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

build() {
    echo 'void abort(void); int LLVMFuzzerTestOneInput(const char *d, long n) { if (n > 0 && *d == 88) abort(); return 0; }' >harness.c
    FINECOV_MODE=search finecov-cc -fsanitize=fuzzer harness.c -o searched
}

# inputs_of PATH...: what cover takes for inputs. Its warnings go to `told`.
inputs_of() {
    finecov cover --fresh -o c.db -i "$@" -- ./searched >/dev/null 2>told
    sqlite3 c.db 'SELECT path FROM inputs ORDER BY path' | xargs
}

test_an_archive_of_seeds_is_unpacked_and_any_other_is_one_seed() {
    build
    mkdir -p one two && echo first >one/a.txt && echo second >two/a.txt
    zip -qr h_seed_corpus.zip one two
    tar czf Seeds.tar.gz one
    cp h_seed_corpus.zip sample.zip
    same "h_seed_corpus.zip/one/a.txt h_seed_corpus.zip/two/a.txt" "$(inputs_of h_seed_corpus.zip)"
    same "Seeds.tar.gz/one/a.txt" "$(inputs_of Seeds.tar.gz)"
    ln -s a.txt one/link && tar cPf odd_seeds.tar --transform 's,^one,../..,' one
    same "odd_seeds.tar/a.txt" "$(inputs_of odd_seeds.tar)"
    contains "links and special files are left out of odd_seeds.tar: 1" told
    same sample.zip "$(inputs_of sample.zip)"
    contains "the archive sample.zip is used as one input" told
    finecov search -i h_seed_corpus.zip -o out --time 1s -- ./searched >said 2>told
    same 2 "$(grep -lxE 'first|second' out/corpus/* | xargs cat | sort -u | grep -cxE 'first|second')"
    tar cf campaign_corpus.tar out
    same "$(inputs_of out | wc -w)" "$(inputs_of campaign_corpus.tar | wc -w)" "inputs of a packed campaign"
    head -c 150 h_seed_corpus.zip >cut_corpus.zip
    refuses 1 "cannot unpack cut_corpus.zip" finecov fuzz -i cut_corpus.zip -o other harness.c
    absent other
}

test_a_seed_that_is_not_used_whole_gets_a_warning() {
    build
    seeds a
    echo b >seeds/.hidden && touch seeds/.gitkeep && ln -s nowhere seeds/broken && mkfifo seeds/pipe
    same 1 "$(inputs_of seeds | wc -w)"
    contains "are left out of seeds: 3" told
    head -c 1100000 /dev/zero >large
    fuzz -i large --time 1s --no-cmplog harness.c
    contains "AFL++ may read only the first 1 MiB: 1, such as large" told
    same 1 "$(find out/corpus -size 1100000c | wc -l)"
}

test_finds_that_afl_names_by_their_hash_are_inputs() {
    build
    mkdir -p afl/default/{queue,crashes}
    echo a >"afl/default/queue/$(echo a | sha1sum | cut -c-40)"
    echo X >"afl/default/crashes/$(echo X | sha1sum | cut -c-40)"
    echo words >afl/default/crashes/README.txt
    same 2 "$(inputs_of afl | wc -w)"
}

ODD=$'a "b\' %s:c,d=e;$f\\*@@\n\xe9'

finds_a_bug() {
    local status=0
    finecov fuzz -i seeds --time 1s --fail-on-crash "$@" >said 2>told || status=$?
    same 3 $status "$(<told)"
}

# shows_bug OUT
shows_bug() {
    same "1 harness.c 1" "$(jq -r '(.bugs | length), (.bugs[0].stack[0] | capture("(?<f>harness.c):(?<l>[0-9]+)$") | .f, .l)' "$1/summary.json" | xargs)"
    if timeout 60 sh "$1"/bugs/*/reproduce >reproduced 2>&1; then fail "the script shows no bug"; fi
    contains "harness.c:1" reproduced
}

test_any_character_in_the_path_of_the_output() {
    mkdir project
    (cd project && build)
    seeds a X
    # shellcheck disable=SC2016 # for the build's shell
    finds_a_bug -o "$ODD" --source project --build '$CC $PWD/harness.c $LIB_FUZZING_ENGINE -o h' --run ./h
    shows_bug "$ODD"
    lacks warning: <(grep -v 'seeds that crash' told)
    cp -a "$ODD" copy
    finecov search -o copy --time 1s -- project/searched >said 2>told || fail "$(<told)"
    [[ $(realpath copy/work) != "$(realpath "$ODD/work")" ]] || fail "a copy shares the work of the original"
}

test_any_character_in_the_path_of_the_sources() {
    mkdir "$ODD" && cd "$ODD"
    build
    seeds a X
    same 2 "$(finecov cover -i "$PWD/seeds" -o "$PWD/c.db" -- "$PWD/searched" | grep -ao '[0-9]* inputs' | cut -d' ' -f1)"
    finecov search -i "$PWD/seeds" -o searching --time 1s -- "$PWD/searched" >said 2>told || fail "$(<told)"
    same 1 "$(jq '.bugs | length' searching/summary.json)"
    finds_a_bug -o out harness.c
    same "1 true" "$(summary '(.bugs | length), .executions > 0')"
    lacks warning: <(grep -v 'seeds that crash' told)
}

test_a_child_that_ignores_the_interrupt_is_killed() {
    start_finecov cover -o c.db -- sh -c "trap '' TERM; echo \$\$ >started; while :; do sleep 0.1; done"
    await test -s started
    kill -TERM "$campaign"
    local status=0
    wait "$campaign" || status=$?
    same 143 $status
    absent "/proc/$(<started)"
}

run_tests "$@"
