#!/usr/bin/env bash
# An installed finecov does its job with the checkout gone.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

fuzzes_from() {
    cp "$TESTS/fixtures/hidden_label.c" .
    env -i PATH="$1/bin:/usr/bin:/bin" AFL_NO_AFFINITY=1 finecov fuzz -o out --time 1s hidden_label.c >log 2>&1 || fail "$(<log)"
    contains "corpus:" log
}

test_from_a_copy_of_the_sources_into_any_prefix() {
    mkdir checkout
    cp -r "$TESTS"/../{CMakeLists.txt,LICENSE,README.md,cmake,docs,include,runtime,web,src} checkout
    cmake -S checkout -B checkout/build -DCMAKE_BUILD_TYPE=Debug >/dev/null
    cmake --build checkout/build -j2 >/dev/null
    cmake --install checkout/build --prefix "$PWD/my prefix" >/dev/null
    rm -rf checkout
    fuzzes_from "$PWD/my prefix"
    contains FINECOV_VALUES "my prefix/include/finecov.h"
}

test_from_the_debian_package() {
    cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD/package" >log 2>&1 || fail "$(<log)"
    same "afl++ libarchive13 libc6 libc6-dev libclang1-19 libinih1 libjansson4 libsqlite3-0 libz3-4" \
        "$(dpkg-deb -f package/finecov_*.deb Depends | tr , '\n' | awk '{print $1}' | sort | xargs)"
    dpkg-deb -x package/finecov_*.deb root
    fuzzes_from "$PWD/root/usr"

    for page in finecov finecov-cc; do
        man --warnings -M "$PWD/root/usr/share/man" $page >$page.txt 2>warnings
        same "" "$(<warnings)"
    done
    contains "--strategy" finecov.txt
    # Each variable that the code reads is in the manual.
    grep -rhoE '"FINECOV_[A-Z]+' "$TESTS/../src" "$TESTS/../runtime" | tr -d '"' | sort -u | while read -r variable; do
        contains "$variable" finecov-cc.txt
    done

    # shellcheck source=/dev/null
    . root/usr/share/bash-completion/completions/finecov
    same "instrument" "$(completions finecov ins)"
    same "--strategy" "$(completions finecov fuzz --st)"
    same "mcc,abs mcc,aor mcc,all" "$(completions finecov labels --criteria mcc,a)"
}

completions() {
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    _finecov
    echo "${COMPREPLY[*]}"
}

run_tests "$@"
