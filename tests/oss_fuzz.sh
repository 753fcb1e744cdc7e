#!/usr/bin/env bash
# finecov fuzz --oss-fuzz.
# shellcheck source=tests/campaign_lib.sh
. "$(dirname "$0")/campaign_lib.sh"

# Two harnesses, one of them in C++, and a second checkout. The library's own checkout has another name than in $SRC.
make_project() {
    mkdir -p projects/door checkout/sub helper
    cp "$TESTS"/../examples/records/records.[ch] checkout
    echo '#define HELPED 1' >helper/helper.h
    cat >projects/door/Dockerfile <<'END'
# A comment
FROM base-builder
RUN apt-get update && \
    apt-get install -y zip
RUN git clone --depth 1 -b main https://example.invalid/helper.git && git clone https://example.invalid/x.git /src/door
RUN git clone https://example.invalid/corpora; mkdir $SRC/made && cp door/records.* $SRC/made && touch /extra && touch skipped
ENV MORE=1
WORKDIR door
COPY missing.h $SRC/door/sub
COPY first.c $SRC/door/sub
COPY build.sh *_fuzzer.* *.dict $SRC/
COPY first.c ${SRC}/door/fuzz/renamed.c
END
    cat >projects/door/build.sh <<'END'
[[ $SANITIZER == address && $FUZZING_ENGINE == libfuzzer && $PWD == "$SRC/door" && -f sub/first.c && -f ../made/records.h && ! -e ../skipped ]] || exit 1
echo built >>"$BUILDS"
$CC $CFLAGS -c records.c -o $WORK/records.o
$CC $CFLAGS -I. -I../helper -c fuzz/renamed.c
$CXX $CXXFLAGS renamed.o $WORK/records.o -lFuzzingEngine -o $OUT/first_fuzzer
$CXX $CXXFLAGS -I. $SRC/second_fuzzer.cc $LIB_FUZZING_ENGINE $WORK/records.o -o $OUT/second_fuzzer
$CC -x c - -o $OUT/no_harness <<<'int main(void) { return 0; }'
printf 'REC1N\x30%048d' 0 >crashes && printf 'REC1 a seed' >fine && zip -q $OUT/first_fuzzer_seed_corpus.zip crashes fine
cp $SRC/*.options $SRC/*.dict $OUT
END
    { echo '#include "helper.h"' && cat "$TESTS/../examples/records/harness.c"; } >projects/door/first.c
    printf '%s\n' '#include <string>' 'extern "C" {' '#include "records.h"' '}' \
        'extern "C" int LLVMFuzzerTestOneInput(const char *d, size_t n) { std::string s(d, n < 9 ? n : 9); return records_count((unsigned char *)&s[0], s.size()) * 0; }' \
        >projects/door/second_fuzzer.cc
    printf '\xef\xbb\xbf[libfuzzer]\r\nMAX_LEN = 77  # bytes\r\ndict = "other.dict"\r\nonly_ascii = 1\r\n\r\n[asan]\r\nredzone=64\r\n' >projects/door/second_fuzzer.options
    echo '"of the options"' >projects/door/other.dict
    echo '"of the name"' >projects/door/first_fuzzer.dict
    export BUILDS=$PWD/builds
}

PROJECT=(--source checkout --oss-fuzz projects/door/build.sh --no-cmplog)

test_each_harness_gets_its_files_and_shares_the_builds() {
    make_project
    refuses 3 "1 distinct bug" finecov fuzz -o out --time 2s --fail-on-crash "${PROJECT[@]}"
    same "first_fuzzer second_fuzzer work" "$(cd out && echo *)"
    same 3 "$(wc -l <builds)" "builds: plain, search and sanitized"
    contains "door/records.c" <(jq -r '.bugs[0].stack[]' out/first_fuzzer/summary.json)
    same "0 true" "$(jq -r '(.bugs | length), .executions > 0' out/second_fuzzer/summary.json | xargs)"
    grep -qx 'REC1 a seed' out/first_fuzzer/corpus/* || fail "the seeds are not unpacked"
    contains "of the name" out/first_fuzzer/work/dictionary
    contains "of the options" out/second_fuzzer/work/dictionary
    for words in "also clones https://example.invalid/corpora" "is not run: touch /extra" "is not run: ENV MORE=1" "missing.h, which matches no file" \
        "not used with AFL++: only_ascii"; do
        contains "$words" refused.err
    done
    if sh out/first_fuzzer/bugs/*/reproduce 2>reproduced; then fail "the script shows no bug"; fi
    contains heap-buffer-overflow reproduced
    refuses 2 "give --run some of: first_fuzzer second_fuzzer" finecov fuzz -o out "${PROJECT[@]}" --run third
    same 3 "$(wc -l <builds)" "builds in a second run"
}

test_options_reach_the_fuzzer_and_ctrl_c_ends_all() {
    make_project
    start_campaign "${PROJECT[@]}" --fuzzer libfuzzer --run second_fuzzer
    await pgrep -f "$PWD/out/work/builds/plain/.*/second_fuzzer .*-max_len=77 -only_ascii=1"
    contains "ASAN_OPTIONS=redzone=64" "/proc/$(pgrep -nf "^$PWD/out/work/builds/plain/.*-max_len")/environ"
    press_ctrl_c
    absent out/first_fuzzer
    printf '[libfuzzer]\nmax_len = 66\n' >projects/door/first_fuzzer.options
    start_campaign "${PROJECT[@]}"
    await pgrep -f "^afl-fuzz .*$PWD/out.* -G 66 "
    press_ctrl_c
    lacks "harness 2 of 2" told
}

test_mistakes_are_explained() {
    make_project
    refuses 1 "there is no file projects/build.sh" finecov fuzz -o out --source checkout --oss-fuzz projects
    refuses 2 "do not go with --oss-fuzz" finecov fuzz -o out "${PROJECT[@]}" --build make
    touch projects/door/project.yaml
    refuses 2 "clone https://example.invalid/x.git" finecov fuzz -o out --source projects/door --oss-fuzz projects/door
    refuses 1 "was not made with --oss-fuzz" finecov fuzz -o helper "${PROJECT[@]}"
    mkdir shared && ln -s ../shared checkout/fuzz
    refuses 1 "a link leads door/fuzz/renamed.c out of the checkout" finecov fuzz -o out "${PROJECT[@]}"
    absent shared/renamed.c
    rm checkout/fuzz
    # shellcheck disable=SC2016 # for the build's shell
    echo '$CC -c records.c' >projects/door/build.sh
    refuses 1 "left no harness in \$OUT" finecov fuzz -o out "${PROJECT[@]}"
}

run_tests "$@"
