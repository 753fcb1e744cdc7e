#!/usr/bin/env bash
# The tarball runs wherever it is unpacked, on glibc 2.28. ./dev package runs `tarball.sh works TARBALL TOOLS`.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

works() {
    mkdir "any place"
    tar -C "any place" --strip-components=1 -xf "$1"
    local top="$PWD/any place" old=$2/x86_64-conda-linux-gnu/sysroot/lib64 records=$TESTS/../examples/records
    same "GLIBC_2.28" "$({ echo GLIBC_2.28 && objdump -p "$top"/bin/* "$top"/lib/finecov/* | grep -o 'GLIBC_[0-9.]*[0-9]'; } | sort -V | tail -n 1)" \
        "the newest version of a symbol"
    same "" "$(ldd "$top"/bin/finecov{,-cc} | grep '=>' | grep -vF "$top" | grep -vE '^\slib(c|m|dl|rt|pthread)\.so')" "libraries from elsewhere"
    cp -r "$records"/* .
    FINECOV_CC=gcc "$old/ld-linux-x86-64.so.2" --library-path "$old" "$top/bin/finecov" labels --list records.c >listed
    contains "mcc [T] length > NAME_BYTES" listed
    export PATH=$top/bin:/usr/bin:/bin AFL_NO_AFFINITY=1
    FINECOV_MODE=search FINECOV_CC=$2/bin/x86_64-conda-linux-gnu-gcc finecov-cc -fsanitize=fuzzer records.c harness.c -o for-old-glibc
    finecov search -i seeds -o searched --time 3s -- ./for-old-glibc >said 2>&1 || fail "$(<said)"
    contains "past the end in is_good_name" said
    refuses 3 "1 distinct bug" finecov fuzz -i seeds -o out --time 10s --fail-on-crash records.c harness.c
    contains "heap-buffer-overflow in is_good_name" refused.out
}

run_tests "$@"
