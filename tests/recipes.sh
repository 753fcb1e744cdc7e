#!/usr/bin/env bash
# The recipes of the manual, as they are written. Each page's `console` blocks run in order, in a copy of examples/records.
# Each line of output that a page shows must be printed, apart from its numbers. A line of "..." stands for any lines.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# What AFL++ asks of anyone who runs it on a shared machine.
export AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1

without_numbers() {
    sed -E 's/\b(0x)?[0-9a-f.]*[0-9][0-9a-f.]*\b/N/g; s/ +/ /g' "$@"
}

follow() {
    cp -r "$TESTS/../examples/records" records
    awk '/^```/ { inside = $0 == "```console"; next }
        !inside { next }
        /^\$ / || continued { print (continued ? $0 : substr($0, 3)) >"commands"; continued = /\\$/; next }
        !/^ *(\.\.\.)?$/ { print >"shown" }' "$TESTS/../$1"
    [[ -s commands && -s shown ]] || fail "$1 has no recipe"
    echo wait >>commands
    (cd records && bash -e ../commands) >printed 2>&1 || fail "a command of $1 fails: $(tail -n 20 printed)"
    same "" "$(comm -23 <(without_numbers shown | sort -u) <(without_numbers printed | sort -u))" "$1 shows lines that are not in: $(<printed)"
}

test_readme() { follow README.md; }
test_fuzzing() { follow docs/fuzzing.md; }
test_labels() { follow docs/labels.md; }
test_your_own_build() { follow docs/your-own-build.md; }
test_coverage_and_reports() { follow docs/coverage.md; }

test_experiments() {
    [[ ! ${SAMPLE:-} && $(nproc) == 2 ]] || skip "the page shows what two idle cores give, in half a minute"
    follow docs/experiments.md
}

# As GitHub names the anchors.
anchors() {
    awk '/^```/ { inside = !inside } !inside && /^#+ /' "$1" | sed -E 's/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/'
}

test_each_link_leads_somewhere() {
    local target
    for page in "$TESTS"/../{README,docs/*}.md; do
        grep -oP '\]\(\K(?!https:)[^) ]+(?=\))' "$page" | while read -r link; do
            target=$(dirname "$page")/${link%%#*}
            [[ $link != '#'* ]] || target=$page
            [[ -e $target ]] || fail "$page links to $link"
            [[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <(anchors "$target") || fail "$page links to $link"
        done
    done
}

run_tests "$@"
