#!/usr/bin/env bash
# Promise 4: finecov gives up on the site, else the function, else the file, and always says so.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_LOG=log FINECOV_CRITERIA=ror FINECOV_CC=gcc

logged() {
    jq -c "$1" log
    rm log
}

test_a_log_line_has_the_promised_fields() {
    echo 'int f(int a) { return a < 1; }' >a.c
    finecov-cc -c a.c
    same "[\"$PWD/a.c\",3,0,0,{},null]" "$(logged '[.file, .labels, .infeasible, .retired, .skipped, .fallback]')"
}

test_a_function_that_libclang_cannot_read() {
    echo 'int f(int a) { _Decimal32 d = a; return a < 1 && d; } int g(int a) { return a < 1; }' >a.c
    FINECOV_STRICT=1 finecov-cc -c a.c
    same '[3,["unparsed-function"]]' "$(logged '[.labels, (.skipped | keys)]')"
}

# libclang sees no part of the first function, and no comparison in the second.
test_what_libclang_drops_is_counted() {
    echo 'int f(n) _Decimal32 n; { return n < 1; } _Decimal32 d; int g(int a) { return a + (d < 1); } int h(int a) { return a < 1; }' >a.c
    FINECOV_STRICT=1 finecov-cc -c a.c
    same '[3,3,1,{"unparsed-function":2}]' "$(logged '[.labels, .criteria.ror.candidates, .criteria.ror.labelled, .skipped]')"
}

test_types_that_gcc_may_tell_apart_are_a_counted_skip() {
    cat >a.c <<'END'
#define _GNU_SOURCE
#include <stdlib.h>
struct { unsigned long narrow : 3; } s;
int f(int a) { return _Generic(strtof32("1", 0), float: a, default: 0.5) < 1; }
int g(int a) { return __builtin_choose_expr(__builtin_types_compatible_p(_Float64, double), a, 0.5) < 1; }
int h(int a) { return _Generic(0ul, __typeof__(+s.narrow): a, default: 0.5) < 1; }
int plain(int a) { return _Generic(strtof("1", 0), float: a, default: 0.5) < 1; }
END
    FINECOV_STRICT=1 finecov-cc -c a.c
    same '[3,{"operand-type":3}]' "$(logged '[.labels, .skipped]')"
}

# gcc itself takes exponential time on these, which labels would multiply.
test_deep_short_choices_are_skipped_under_gcc() {
    echo "int f(int x) { return $(repeat '(' 12) x $(repeat '?: x)' 12); } int g(int x) { return $(repeat '(' 8) x $(repeat '?: x)' 8); }" >a.c
    FINECOV_CRITERIA=dc finecov-cc -c a.c
    same '[8,{"nesting":12}]' "$(logged '[.criteria.dc.labelled, .skipped]')"
}

test_nesting_past_any_stack_gets_a_message() {
    echo "int f(int x) { return $(repeat '(' 800) x $(repeat '+ 1)' 800); }" >brackets.c
    echo "int f(int x) { $(repeat 'if (x == 1) return 2; else ' 7000) return 1; }" >chain.c
    same '["nesting"]' "$(FINECOV_CRITERIA=aor,dc finecov labels --json brackets.c chain.c | jq -c '.skipped | keys')"
    { echo '# 1 "casts.c"' && gcc -dM -E - </dev/null && echo 'int f(int x) { return' && seq -f '(int) /* %.0f */' 1000000 && echo 'x; }'; } >casts.i
    refuses 1 "most likely because it nests too deeply" finecov rewrite --name casts.c --rejections /dev/null --compiler gcc -o out.i casts.i
}

test_a_function_that_the_compiler_rejects() {
    cat >a.c <<'END'
int f(int a) {
    return a < 1;
}
int g(int a) { return a < 1; }
END
    # A compiler that cannot take labels on line 2.
    cat >picky-gcc <<'END'
#!/bin/sh
for word; do case $word in */a.i) sed -i 's/^    return (/    return oops(oops, /' "$word" ;; esac; done
exec gcc "$@"
END
    chmod +x picky-gcc
    FINECOV_STRICT=1 finecov-cc ./picky-gcc -c a.c 2>err
    same '[3,{"rejected-function":1},null]' "$(logged '[.labels, .skipped, .fallback]')"
    same "" "$(<err)"
    [[ -s a.o ]] || fail "no object"
}

# falls_back REASON ARGUMENTS...
falls_back() {
    local reason=$1
    shift
    finecov-cc -c "$@" -o out.o
    [[ -s out.o ]] || fail "no object"
    logged .fallback >reason
    contains "$reason" reason
    FINECOV_STRICT=1 refuses 1 "$reason" finecov-cc -c "$@" -o out.o
    absent out.o
    rm log
}

test_a_whole_file() {
    echo 'int f(int a) { return a < 1; }' >a.c
    falls_back "cannot be combined with -fsingle-precision-constant" -fsingle-precision-constant a.c
    FINECOV_CC=clang falls_back "the target is not Linux" --target=x86_64-w64-mingw32 a.c
    gcc -E a.c -o a.i
    falls_back "already preprocessed" a.i
    printf '#define TIGHT(n) n\n#pragma pack(TIGHT(1))\nstruct s { char c; int i; };\n' >pack.c
    FINECOV_CC=clang falls_back "#pragma pack names a macro" pack.c
    printf '#!/bin/sh\ncase $* in */a.i*) echo "error: no"; exit 1; esac >&2\nexec gcc "$@"\n' >hostile-gcc
    chmod +x hostile-gcc
    FINECOV_CC=./hostile-gcc falls_back "rejected it once it had labels: error: no" a.c
}

repeat() {
    printf "%$2s" '' | sed "s/ /$1/g"
}

test_limits() {
    echo "int f(int a) { return $(repeat '(' 1001) a < 1 $(repeat ')' 1001); }" >brackets.c
    falls_back "brackets nest more than 1000 deep" brackets.c
    echo "int f(int a) { return a $(repeat '^ a' 10001); }" >chain.c
    falls_back "a chain of more than 10000 operators" chain.c
    echo "int f(int a) { return a $(repeat '< a' 5000); } int g(int a) { return a < 1; }" >deep.c
    finecov-cc -w -c deep.c
    same '[3,["nesting"]]' "$(logged '[.labels, (.skipped | keys)]')"
    echo "int f(int a) { return a $(repeat '|| a' 128); }" >wide.c
    FINECOV_CRITERIA=dc finecov-cc -c wide.c
    same '{"too-many-conditions":1}' "$(logged .skipped)"
    truncate -s 257M huge.i
    finecov rewrite --compiler cc --name huge.c --rejections /dev/null -o out.i huge.i 2>err && fail "a huge file is accepted"
    contains "larger than 256 MiB" err
}

test_long_chains_stay_within_clangs_limits() {
    echo "int f(int a) { if (a < 1) return 1; $(repeat 'else if (a < 2) return 2;' 400) return a $(repeat '|| a < 3' 127); }" >chain.c
    FINECOV_CC=clang FINECOV_CRITERIA=sc,mcc,ror FINECOV_STRICT=1 finecov-cc -w -c chain.c
    same '{}' "$(logged .skipped)"
}

# libclang shows these parts more than once at each level, so following them all would never end.
test_nested_short_choices_and_structures() {
    echo "$(repeat 'struct {' 50) int x; $(repeat '} a, b;' 50) int f(int x) { return $(repeat '(' 22) x $(repeat '?: x)' 22) < 1; }" >nested.c
    same ror "$(labels_of .criterion --no-prune nested.c | sort -u)"
}

test_plain_type_queries_keep_their_labels() {
    cat >a.c <<'END'
#include <assert.h>
#include <math.h>
struct s { unsigned bits : 3; };
int kind(double d) { return fpclassify(d); }
int f(struct s *s, double d, int a) {
    assert(s->bits);
    __typeof__(s->bits + 0) sum = sizeof d + sizeof(char[s->bits]) + _Generic(d, double: 1, default: 2L);
    return a < sum;
}
END
    same 8 "$(labels_of .line a.c -- -Os | sort -u)"
}

run_tests "$@"
