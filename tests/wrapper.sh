#!/usr/bin/env bash
# Promise 3: finecov-cc gives the real compiler's status, messages, dependency files and outputs, and no other file.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

write_project() {
    mkdir -p "$1/sub dir" "$1/.deps"
    cd "$1"
    echo '#define LIMIT 3' >limit.h
    printf '#include "limit.h"\nint other(int);\nint main(int n, char **v) { return !v || other(n) > LIMIT; }\n' >main.c
    echo 'int other(int a) { return a > 0 && a < 9; }' >other.c
    cp other.c "sub dir/it's \"é\" \\.c"
    cp other.c other.txt
    echo 'int f(int a) { int unused; return a == 1 || a == 2; }' >warns.c
    echo 'int f(int a) { return a > nothing; }' >invalid.c
    echo '#include "missing.h"' >unfinished.c
    echo 'int f(int a) { __asm__("nonsense"); return a > 0; }' >bad_assembly.c
    echo 'extern "C" int other(int a) { int unused; return a > LIMIT; }' >other.cpp
    printf '#define NAME other\n.globl NAME\nNAME: xor %%eax, %%eax\nret\n.section .note.GNU-stack,""\n' >other.S
    printf '%s\r\n' "-c \"sub dir/it's \\\"é\\\" \\\\.c\"" "@inner.rsp" >outer.rsp
    echo "-o 'from response.o' -MD" >inner.rsp
    echo '@circle.rsp' >circle.rsp
}

# Everything that a build can observe of a call, but for the bytes of the code.
observe() (
    write_project "$1"
    shift
    status=0
    "$@" <other.c >../stdout 2>../stderr || status=$?
    echo "status $status"
    sed -E 's#[^ ]*/tmp/[^ :]*#TEMPORARY#g' ../stdout ../stderr
    find . -type f | sort
    find . \( -name '*.d' -o -name '*.Tpo' \) -print0 | sort -z | xargs -0r cat
    cd ..
    rm -rf "$OLDPWD"
)

# alike LABELLED ARGUMENTS...: the same under each compiler, with this many files given labels.
alike() {
    local labelled=$1
    shift
    for compiler in ${COMPILERS:-gcc clang}; do
        : >log
        same "$(observe project "$compiler" "$@")" \
            "$(FINECOV_CC=$compiler FINECOV_LOG=$PWD/log observe project finecov-cc "$@")" "$compiler $*"
        same "$labelled" "$(jq -s 'map(select(.labels > 0)) | length' log)" "files labelled by $compiler $*"
    done
}

test_calls_that_compile_no_c() {
    for query in --version -v -dumpmachine -print-search-dirs -print-prog-name=ld --help; do
        alike 0 "$query"
    done
    alike 0
    alike 0 --version -c main.c
    alike 0 -E main.c
    alike 0 -E -
    alike 0 -M main.c
    alike 0 -MM -MF main.d main.c
    alike 0 -fsyntax-only -Wall warns.c
    alike 0 -c other.S
    alike 0 -x c-header limit.h -o limit.h.gch
    alike 0 -c -DLIMIT=1 other.cpp
    alike 0 -c main.c -o
    FINECOV_CC=gcc finecov-cc -### -c "$TESTS/fixtures/fragile.c" 2>plan
    contains fixtures/fragile.c plan
}

test_outputs() {
    COMPILERS="gcc clang clang-19 afl-clang-fast afl-clang-lto afl-gcc" alike 2 main.c other.c
    alike 1 -c main.c
    alike 2 -c main.c other.c
    alike 1 main.c -c -O2 -g -omain.obj
    alike 1 -c main.c -o /dev/null
    alike 1 -S other.c
    alike 1 -c "sub dir/it's \"é\" \\.c"
    alike 1 -c -xc -
    alike 2 main.c -x c other.txt -x none -lm -o program
    alike 1 main.c other.S -o program
    alike 1 main.c -Wall -DLIMIT=3 other.cpp -o program
    alike 1 -shared -fPIC -fvisibility=hidden -Wl,--no-undefined other.c -o libother.so
    alike 1 -c --coverage -gsplit-dwarf -g other.c -o "sub dir/o.o"
    alike 1 -c -save-temps other.c
    COMPILERS=gcc alike 1 -c -fdump-tree-original -fstack-usage other.c
    COMPILERS=clang alike 1 -c -ftime-trace -- other.c
    alike 1 -c -pipe -P -Wa,--noexecstack -include limit.h other.c
    alike 1 -c -std=c89 -pedantic -Wall -Werror other.c
}

test_dependency_files() {
    alike 1 -c -MD main.c
    alike 1 -c -MMD -MP main.c -o "sub dir/m.o"
    alike 1 -MD -MT main.lo -MP -MF .deps/main.Tpo -c -o main.o main.c
    alike 1 -MD -MQ "\$(target) one" -MFjoined.d -c main.c
    alike 1 -Wp,-MMD,kernel.d -c main.c
    alike 1 -S -MMD main.c
    alike 2 -MMD -c main.c other.c
    alike 2 -MMD other.c main.c -o program
    alike 1 -c -MD -MF - main.c
    alike 1 other.S main.c -Wp,-MMD,last.d -o program
    COMPILERS=clang alike 1 -c -Xclang -dependency-file -Xclang direct.d -Xclang -MT -Xclang target main.c
}

test_response_files() {
    alike 1 @outer.rsp
    alike 0 @circle.rsp
    alike 0 @missing.rsp
    # afl-clang-fast adds -O3 unless it sees a level, so it must not get to see this one.
    printf '#ifndef __OPTIMIZE__\n#error not optimised\n#endif\nint f(int a) { return a > 0; }\n' >level.c
    echo -O0 >level.rsp
    FINECOV_STRICT=1 finecov-cc @level.rsp -c level.c
}

test_failures_and_warnings() {
    alike 1 -c -Wall warns.c
    alike 0 -c -Wall -Werror warns.c
    alike 0 -c invalid.c
    alike 0 -c -MD unfinished.c
    alike 0 -c missing.c
    alike 0 -c invalid.c other.c
    alike 0 -c main.c other.c -o both.o
    alike 0 -c -fno-such-flag main.c
    alike 0 -c main.c -o nowhere/main.o
    alike 0 main.c -o undefined
    alike 0 -c bad_assembly.c
    alike 1 -c -lm other.c
    alike 0 -c -Wframe-larger-than=1 -Werror main.c
    COMPILERS=clang alike 0 -c -Werror -pie other.c
    FINECOV_STRICT=1 alike 0 -c invalid.c
}

test_standard_output_and_verbose_output() {
    for compiler in gcc clang; do
        FINECOV_CC=$compiler finecov-cc -S -w -o - "$TESTS/fixtures/fragile.c" >out.s
        same 1 "$(grep -c '^main:' out.s)"
        (($(wc -l <out.s) > $($compiler -S -w -o - "$TESTS/fixtures/fragile.c" | wc -l))) || fail "no labels"
        FINECOV_CC=$compiler finecov-cc -v -w -c "$TESTS/fixtures/fragile.c" 2>verbose
        same 1 "$(grep -c '#include <...> search starts here' verbose)"
    done
}

test_debug_information_names_the_source() {
    cp "$TESTS/fixtures/two_numbers.c" .
    for compiler in gcc clang; do
        FINECOV_CC=$compiler FINECOV_CRITERIA=all FINECOV_MODE=measure finecov-cc -g -w two_numbers.c -o program
        lacks "$TMPDIR" program
        same "$PWD/two_numbers.c:9" \
            "$(addr2line -e program "$(objdump -d program | sed -n 's/^ *\([0-9a-f]*\):.*movl *.0x2,.*<sink>/\1/p')")"
    done
}

test_precompiled_headers() {
    write_project project
    echo 'int f(int a) { return a < LIMIT; }' >uses.c
    export FINECOV_STRICT=1
    gcc -x c-header limit.h -o limit.h.gch
    finecov-cc gcc -include limit.h -Winvalid-pch -c uses.c
    rm limit.h.gch
    clang -x c-header limit.h -o limit.pch
    finecov-cc clang -Xclang -include-pch -Xclang limit.pch -Xclang -include -Xclang limit.h -S uses.c
    contains APP uses.s
}

test_choice_of_compiler() {
    write_project project
    export FINECOV_LOG=$WORK/log FINECOV_STRICT=1
    FINECOV_CC=no-such-cc finecov-cc gcc -c other.c
    contains GCC other.o
    FINECOV_CC=clang finecov-cc finecov-cc -c other.c
    contains clang other.o
    FINECOV_CC="ccache gcc -m32" CCACHE_DIR=$WORK/cache finecov-cc -c other.c
    for mode in off guide measure; do
        FINECOV_MODE=$mode FINECOV_CC=gcc CCACHE_DIR=$WORK/cache ccache finecov-cc -c main.c
    done
    contains __finecov_map main.o
    # We are on PATH as gcc, which is also what afl-gcc runs.
    mkdir links
    ln -s "$(command -v finecov-cc)" links/gcc
    PATH=$PWD/links:$PATH FINECOV_CC=gcc gcc -c other.c
    PATH=$PWD/links:$PATH FINECOV_CC=afl-gcc gcc -c other.c
    finecov-cc g++ -DLIMIT=1 -c other.cpp other.c
    same "c c c c c c c c++ c++" "$(jq -r .language "$WORK/log" | xargs)"
    printf '#!/bin/sh\nexec finecov-cc "$@"\n' >loop-cc
    chmod +x loop-cc
    FINECOV_CC=./loop-cc refuses 1 "runs finecov-cc again" finecov-cc --version
    FINECOV_CC=finecov-cc refuses 1 "is finecov-cc itself" finecov-cc -c main.c
}

test_mistakes_in_the_settings() {
    write_project project
    FINECOV_CC=no-such-cc refuses 1 "cannot find the compiler no-such-cc" finecov-cc -c main.c
    refuses 1 "cannot find the compiler no-such-gcc" finecov-cc no-such-gcc -c main.c
    refuses 1 "apt install afl++" env PATH=/nowhere "$(command -v finecov-cc)" -c main.c
    FINECOV_CRITERIA=mcc,nope refuses 2 "unknown criterion 'nope'" finecov-cc -c main.c
    FINECOV_MODE=fast refuses 2 "unknown mode 'fast'" finecov-cc -c main.c
    FINECOV_STRICT=yes refuses 2 "set it to 1 or 0" finecov-cc -c main.c
    FINECOV_ROOT=nowhere refuses 1 "FINECOV_ROOT names nowhere" finecov-cc -c main.c
    FINECOV_LOG=nowhere/log refuses 1 "cannot write nowhere/log" finecov-cc -c main.c
    absent main.o
}

test_mode_off_is_the_real_compiler() {
    write_project project
    gcc -O2 -c other.c -o expected.o
    FINECOV_MODE=off finecov-cc gcc -O2 -c other.c
    cmp expected.o other.o
}

test_an_interrupt_leaves_nothing() {
    write_project project
    cat >slow-gcc <<'END'
#!/bin/sh
case $* in *other.i*) touch waiting; exec sleep 60 ;; esac
exec gcc "$@"
END
    chmod +x slow-gcc
    finecov-cc ./slow-gcc -c other.c &
    until [[ -e waiting ]]; do sleep 0.05; done
    absent other.o
    local status=0
    kill -TERM $!
    wait $! || status=$?
    same 143 $status
    absent other.o
}

run_tests "$@"
