# shellcheck shell=bash
# Shared by the tests of finecov fuzz. Campaigns go to out/, and what they print to `said` and `told`.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# Tests run side by side, and AFL++ would want a core for each.
export AFL_NO_AFFINITY=1
export FIXTURES=$TESTS/fixtures

fuzz() {
    finecov fuzz -o out "$@" >said 2>told || fail "finecov fuzz $*: $(<told)"
}

# start_finecov ARGUMENTS...: job control gives it a group of its own and leaves SIGINT on, as at a terminal. The files are
# emptied first, or a test that waits for a line could find that of an earlier run before this one has begun.
start_finecov() {
    : >said
    : >told
    set -m
    setpriv --pdeathsig KILL finecov "$@" >>said 2>>told &
    campaign=$!
    set +m
}

start_campaign() {
    start_finecov fuzz -o out --time 10m "$@"
}

# await COMMAND...: until it succeeds, while the campaign runs.
await() {
    local deadline=$((SECONDS + 100))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)) || ! kill -0 "$campaign" 2>/dev/null; then fail "never came true: $*"$'\n'"$(<told)"; fi
        sleep 0.1
    done
}

press_ctrl_c() {
    kill -INT -- "-$campaign"
    wait "$campaign" || fail "status $? after Ctrl-C: $(<told)"
    nothing_runs || fail "these run on: $(pgrep -af "$PWD/out")"
}

nothing_runs() {
    ! pgrep -f "$PWD/out" >/dev/null
}

# seeds TEXT...: a file for each, in seeds/.
seeds() {
    mkdir -p seeds
    for text in "$@"; do
        printf %s "$text" >"seeds/$(cksum <<<"$text" | cut -d' ' -f1)"
    done
}

summary() {
    jq -r "$1" out/summary.json | xargs -d '\n'
}

# covered CONDITION [FIELD]: the variants, or that field, of the covered labels that meet the jq condition.
covered() {
    finecov report --json out/coverage.db | jq -r "[.labels[] | select(.status == \"covered\" and $1) | ${2:-.variant}] | join(\" \")"
}

# The label of hidden_label.c that takes no branch of its own.
HIDDEN='.criterion == "mcc" and .variant == "TT"'

has_hidden_label() {
    [[ $(covered "$HIDDEN") ]]
}
