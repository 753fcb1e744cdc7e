#!/usr/bin/env bash
# FINECOV_ALLOW and FINECOV_DENY.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

write_sources() {
    mkdir system
    echo 'static inline int in_system(int a) { return a < 1; }' >system/library.h
    echo 'static inline int in_header(int a) { return a < 2; }' >"héad er.h"
    cat >main.c <<'END'
#include <assert.h>
#include <library.h>
#include "héad er.h"
void oracle(const char *, int);
#define MAGMA_LOG(name, condition) oracle(name, condition)
#define CHECK(a) MAGMA_LOG("check", (a) < 3)
int parse(int a) {
    assert(a < 4);
    MAGMA_LOG("one",
              a < 5);
    CHECK(a);
    oracle("two", a < 6), a = a < 7;
    return a < 8;
}
int parse_more(int a) { return a < 9; }
END
}

# limits VARIABLE LIST: the limits of those comparisons that get labels, which are the same for both compilers.
limits() {
    printf %b "$2" >list
    for compiler in gcc clang; do
        env "$1=list" FINECOV_CC=$compiler finecov labels --no-prune --list --criteria ror main.c -- -isystem system 2>warnings |
            sed -n 's/.* a == //p' | sort | xargs
    done | uniq
}

test_each_kind_of_pattern() {
    write_sources
    same "2 3 4 5 6 7 8 9" "$(limits FINECOV_DENY '')"
    same "3 4 5 6 7 8 9" "$(limits FINECOV_DENY 'src:héad er.h')"
    same "2" "$(limits FINECOV_DENY 'main.c')"
    same "2 9" "$(limits FINECOV_DENY 'fun:parse')"
    same "2" "$(limits FINECOV_DENY 'pars*')"
    same "2 3 5 6 7 8 9" "$(limits FINECOV_DENY 'macro:assert')"
    same "2 4 6 7 8 9" "$(limits FINECOV_DENY 'macro:MAGMA_*')"
    same "2 4 7 8 9" "$(limits FINECOV_DENY 'call:oracle')"
    same "2 9" "$(limits FINECOV_ALLOW 'fun:parse_more\nsrc:*.h')"
    same "9" "$(limits FINECOV_ALLOW 'src:*\nfun:parse_more')"
    same "1" "$(limits FINECOV_ALLOW 'src:system/library.h')"
    echo macro:assert >deny
    same "3 5 6 7 8" "$(FINECOV_DENY=deny limits FINECOV_ALLOW 'fun:parse')"
    same "" "$(<warnings)"
}

test_lists_as_people_save_them() {
    write_sources
    local expected="2 3 5 6 7 8"
    same "$expected" "$(limits FINECOV_DENY '\xef\xbb\xbfmacro:assert\r\n\r\n# why\r\n\t fun : parse_more  # why not\r\n')"
    same "$expected" "$(limits FINECOV_DENY 'MACRO:assert\rfunction:parse_more')"
    same "$expected" "$(limits FINECOV_DENY "$(printf 'macro:assert\nfun:parse_more\n' | iconv -t UTF-16 | od -An -v -tx1 | tr -d '\n' | sed 's/ /\\x/g')")"
}

test_the_wrapper_obeys_and_counts() {
    write_sources
    echo fun:parse >deny
    FINECOV_DENY=deny FINECOV_CRITERIA=ror FINECOV_LOG=log finecov-cc -isystem system -c main.c
    same '[6,{"excluded":6}]' "$(jq -c '[.labels, .skipped]' log)"
}

test_mistakes_are_named() {
    write_sources
    same "2 9" "$(limits FINECOV_DENY 'fun:parse\nfun:prase\nmacro:NULL\n')"
    same "finecov: warning: list:2: fun:prase matches nothing in these files
finecov: warning: list:3: macro:NULL matches nothing in these files" "$(<warnings)"
    printf '# fine\r\nfunc:parse\r\n' >list
    FINECOV_ALLOW=list refuses 2 "list:2: unknown kind of pattern: func:parse" finecov labels main.c
    FINECOV_DENY=list refuses 2 "list:2: unknown kind of pattern" finecov-cc -c main.c
    echo 'src main.c' >list
    FINECOV_DENY=list refuses 2 "list:1: the colon is missing" finecov labels main.c
    echo 'fun:parse, parse_more' >list
    FINECOV_DENY=list refuses 2 "list:1: this is not one C name" finecov labels main.c
    FINECOV_DENY=missing refuses 1 "FINECOV_DENY names missing" finecov-cc -c main.c
    absent main.o
}

run_tests "$@"
