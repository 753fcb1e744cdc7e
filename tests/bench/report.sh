# shellcheck shell=bash
# Shared by the benchmarks, which end with `exit $missed`.
# shellcheck disable=SC2034 # they read it
missed=0

# medians RUNS COMMAND...: the median milliseconds of each.
medians() {
    local runs=$1
    shift
    hyperfine -N --warmup 2 --runs "$runs" --export-json times.json "$@" >/dev/null 2>&1
    jq '.results[].median * 1000' times.json | xargs
}

peak_mib() {
    env time -f %M -o peak "$@" >/dev/null
    echo $(($(<peak) / 1024))
}

rounded() {
    LC_ALL=C printf %.2f "$(jq -n "$1")"
}

start_report() {
    printf '\n| Measure | Result | Target |\n|---|--:|---|\n'
}

# report WHAT FORMULA UNIT most|least LIMIT
report() {
    local verdict=met
    if [[ $(jq -n "($2) as \$value | if \"$4\" == \"most\" then \$value <= $5 else \$value >= $5 end") != true ]]; then
        verdict=MISSED
        missed=1
    fi
    printf '| %s | %s%s | at %s %s%s, %s |\n' "$1" "$(rounded "$2")" "$3" "$4" "$5" "$3" $verdict
}
