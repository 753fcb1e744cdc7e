#!/usr/bin/env bash
# Labels are right: which there are, and which inputs cover them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

export FINECOV_CC=clang FINECOV_STRICT=1

test_example_of_the_paper() {
    echo 'int f(int t) { if (t > 50 || t < -50) return 1; return 0; }' >paper.c
    same $'t > 50\n!(t > 50)\nt < -50\n!(t < -50)' "$(labels_of .predicate --criteria cc paper.c)"
    same 6 "$(labels_of .id --criteria DCC paper.c | sort -u | wc -l)"
    same "abs cor mcc ror" "$(labels_of .criterion paper.c | sort -u | xargs)"
}

test_the_result_of_a_statement_expression_is_read() {
    cat >results.c <<'END'
int plain(int x) { return ({ x; }); }
int before_an_empty_statement(int x) { return ({ x;; }); }
int after_a_label(int x) { return ({ out: x; }); }
int discarded(int x) { return ({ x; 0; }); }
END
    same "1 2 3" "$(labels_of .line --criteria abs results.c | xargs)"
}

# annotations WORD FILE: "LINE ITEM..." for each comment that starts with the word.
annotations() {
    grep -n "/\* $1: " "$2" | sed "s|:.*/\* $1:||; s| \*/||"
}

by_line() {
    awk '{ if ($1 != line) printf "%s%s", (NR > 1 ? "\n" : ""), $1; line = $1; printf " %s", $2 } END { print "" }'
}

test_skipped_conditions_are_evaluated_exactly_when_harmless() {
    local file=$TESTS/fixtures/skipped.c
    for compiler in gcc clang; do
        same "$(annotations mcc "$file")" "$(FINECOV_CC=$compiler labels_of .line,.variant --criteria mcc "$file" | by_line)"
    done
}

test_labels_go_wherever_the_expression_stands() {
    local file=$TESTS/fixtures/places.c
    for compiler in gcc clang; do
        same "$(annotations has "$file")" \
            "$(FINECOV_CC=$compiler labels_of .line,.criterion --criteria dcc,mcc,wm "$file" -- -O2 | sort -u -k1,1n -k2 | by_line)"
    done
}

test_mcc_is_capped_above_six_conditions() {
    echo 'int six(int a) { return a == 1 || a == 2 || a == 3 || a == 4 || a == 5 || a == 6; }
          int seven(int a) { return a == 1 || a == 2 || a == 3 || a == 4 || a == 5 || a == 6 || a == 7; }' >many.c
    same "14 seven 64 six" "$(labels_of .function --criteria mcc many.c | sort | uniq -c | xargs)"
    same 1 "$(finecov labels --json --criteria mcc many.c | jq .criteria.mcc.capped)"
}

# covers CRITERION [INPUT EXPECTED]...
covers() {
    local criterion=$1
    shift
    for build in "gcc -O0" "clang -O2"; do
        FINECOV_CC=$build FINECOV_CRITERIA=$criterion FINECOV_MODE=measure finecov-cc "$TESTS/fixtures/two_numbers.c" -o program
        for ((i = 1; i < $#; i += 2)); do
            same "${*:i+1:1}" "$(covered_by .line,.variant "${!i}" ./program | paste -sd,)" "$criterion on '${!i}', $build"
        done
    done
}

test_fc_covers() { covers fc "1 1" "13 entered" "0 0" "8 entered,13 entered"; }

test_sc_covers() {
    covers sc "1 1" "14 reached,15 reached,16 reached,19 reached" "0 0" "9 reached,14 reached,15 reached,18 reached,19 reached"
}

test_dc_covers() { covers dc "0 1" "15 true" "0 0" "15 false"; }
test_cc_covers() { covers cc "1 1" "15 true,15 true" "1 0" "15 true,15 false" "0 1" "15 false,15 true"; }
test_dcc_covers() { covers dcc "1 0" "15 true,15 true,15 false" "0 0" "15 false,15 false,15 false"; }
test_mcc_covers() { covers mcc "1 1" "15 TT" "1 0" "15 TF" "0 1" "15 FT" "0 0" "15 FF"; }
test_cor_covers() { covers cor "1 1" "" "1 0" "15 || to &&" "0 1" "15 || to &&" "0 0" ""; }

# A condition that is skipped has no mutants of its own that could be reached.
test_abs_covers() { covers abs "1 1" "" "1 -1" "16 negative" "-1 -1" "15 negative,15 negative"; }
test_ror_covers() { covers ror "1 0" "15 > to <,15 > to <=" "0 5" "15 > to <=,15 > to >=,15 > to <,15 > to <="; }

test_aor_covers() {
    covers aor "5 0" "16 - to *,16 - to /" "4 2" "16 - to +,16 - to *" "2 -2" "16 - to +,16 - to *,16 - to /" "0 0" ""
}

test_conditions_that_are_not_evaluated_cover_nothing() {
    cat >guard.c <<'END'
#include <stdio.h>
int main(void) {
    int v = getchar() - '0', *p = v ? &v : 0;
    return p && *p > 1 && *p < 5;
}
END
    FINECOV_CRITERIA=mcc,cc,cor FINECOV_MODE=measure finecov-cc guard.c -o guard
    local fields='select(.line == 4) | .criterion, .predicate'
    same "cc !p,mcc !p" "$(covered_by "$fields" 0 ./guard | grep . | paste -sd,)"
    same "cc p,cc !(*p > 1),cc *p < 5,mcc p && !(*p > 1) && *p < 5" \
        "$(covered_by "$fields" 1 ./guard | grep -E '^m?cc' | paste -sd,)"
}

test_weak_mutants_differ_exactly_when_their_labels_are_covered() {
    "$BUILD/tests/generate_mutants" 1 250 >cases.c
    clang -w -fwrapv -DORACLE cases.c -lm -o oracle
    FINECOV_CC="gcc -O0" FINECOV_CRITERIA=wm FINECOV_MODE=measure finecov-cc -w -fwrapv cases.c -o by-gcc
    FINECOV_CC="clang -O1" FINECOV_CRITERIA=wm FINECOV_MODE=measure finecov-cc -w -fwrapv cases.c -o by-clang
    # Each case first copies its locals from `start`.
    local programs=(./by-gcc ./by-clang) fields='select(.expression | startswith("start.") | not) | .line, .variant'
    for seed in $(seq 30); do
        ./oracle <<<"$seed" >verdicts
        cat verdicts >>all-verdicts
        sed 's/ [a-z]*$//' verdicts >mutants
        same "$(sed -n 's/ yes$//p' verdicts | sort)" \
            "$(covered_by "$fields" "$seed" "${programs[seed % 2]}" | grep -Fxf mutants | sort)" "input $seed"
    done
    (($(grep -c ' yes$' all-verdicts) > 5000 && $(grep -c ' no$' all-verdicts) > 1500)) || fail "the cases are one-sided"
}

test_ids_survive_folders_modes_criteria_and_other_edits() {
    mkdir -p project/src project/build
    touch project/CMakeLists.txt
    cat >project/src/a.c <<'END'
#include <assert.h>
#define SAME(a, b) b
int f(int a, int b) {
    assert(a < 3);
    if (a > 4 && b == __LINE__)
        return a + 5;
    return a + 5 > SAME(1,
                        __LINE__);
}
int main(void) { return f(1, 2) < 0; }
END
    local fields=.id,.file,.criterion,.variant before
    before=$(labels_of $fields --criteria all project/src/a.c)
    same "" "$(cut -d' ' -f1 <<<"$before" | sort | uniq -d)" "ids that are not unique"
    same src/a.c "$(cut -d' ' -f2 <<<"$before" | sort -u)"
    same "$(grep ' ror ' <<<"$before")" "$(labels_of $fields --criteria ror project/src/a.c)"
    mv project moved
    (cd moved/build && FINECOV_CRITERIA=all FINECOV_MODE=measure finecov-cc ../src/a.c -o a)
    covered_by .id "" moved/build/a >/dev/null
    same "$before" "$(finecov report --json one.db | jq -r ".labels[] | [$fields] | join(\" \")")"
    sed -i '1a\\nint added(int a) { return a + 5; }' moved/src/a.c
    same "$before" "$(labels_of "select(.function != \"added\") | $fields" --criteria all moved/src/a.c | grep .)"
    sed -i 's/a < 3/a < 2/' moved/src/a.c
    labels_of .id,.line --criteria ror moved/src/a.c | sed -n 's/ 6$//p' >edited
    same "3 0" "$(wc -l <edited) $(grep -cFf edited <<<"$before")" "ids of an edited line, and those of them that stayed"
    echo 'int f(int x) { return x > LIMIT; }' >limit.c
    [[ $(labels_of .id limit.c -- -DLIMIT=1) != "$(labels_of .id limit.c -- -DLIMIT=2)" ]] || fail "two predicates share an id"
}

# Users store ids, so these may never change.
test_ids_are_pinned() {
    echo 'int f(int t) { return t > 50; }' >pinned.c
    same "a98b45da1632a8f9 9646eaa554cd6c49 e453110f599965da" "$(labels_of .id --criteria fc,dc pinned.c | xargs)"
}

test_real_libraries_get_nearly_all_their_labels() {
    cp /usr/include/stb/stb_image.h .
    for compiler in gcc clang; do
        for source in stb_image.h /usr/share/duktape/duktape.c; do
            FINECOV_MODE=search FINECOV_CC=$compiler finecov labels --json --criteria all "$source" -- -O2 -DSTB_IMAGE_IMPLEMENTATION >labels.json
            same "fc sc dc cc mcc abs aor cor ror ncc gacc boundary fault steps memory" \
                "$(jq -r '.criteria | with_entries(select(.value | .candidates > 150 and .labelled >= .candidates * 0.95)) |
                          keys_unsorted | join(" ")' labels.json)" "$source, $compiler"
        done
    done
}

run_tests "$@"
