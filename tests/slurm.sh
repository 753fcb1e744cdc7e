#!/usr/bin/env bash
# Runs an experiment on a real Slurm of one node, which the test starts for itself on loopback.
# shellcheck source=tests/experiment_lib.sh
. "$(dirname "$0")/experiment_lib.sh"

PATH=$PATH:/usr/sbin

configure_slurm() {
    local state=$PWD/slurm
    mkdir -p "$state"
    export SLURM_CONF=$state/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=finecov
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
SlurmdUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=all Nodes=localhost Default=YES State=UP
END
}

# await_that COMMAND...
await_that() {
    local deadline=$((SECONDS + 200))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "never came true: $*"$'\n'"$(tail -n 20 slurm/*.log; squeue)"
        sleep 0.2
    done
}

node_is_idle() { [[ $(sinfo -h -o %t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

start_slurm() {
    ip link set lo up
    # getaddrinfo gives Slurm no address on a machine that has only 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    configure_slurm
    mungekey --create --keyfile slurm/munge.key
    munged --foreground --force --key-file "$PWD/slurm/munge.key" --socket "$PWD/slurm/munge.socket" \
        --pid-file "$PWD/slurm/munged.pid" --seed-file "$PWD/slurm/munged.seed" >slurm/munged.log 2>&1 &
    await_that test -S slurm/munge.socket
    slurmctld -D >slurm/slurmctld.log 2>&1 &
    slurmd -D >slurm/slurmd.log 2>&1 &
    await_that node_is_idle
}

on_slurm() {
    start_slurm
    quick_plan 2
    cat >>my.plan <<'END'
[arm killed]
fuzzer = libfuzzer
strategy = plain
trials = 1
END
    SBATCH_PARTITION=nowhere refuses 1 "nvalid partition" finecov experiment run my.plan -o out --slurm
    scontrol update PartitionName=all State=DOWN
    experiment run --slurm -j 2
    contains "submitted Slurm jobs" told
    same "0-2%2 0-2%2" "$(squeue -h -o %K | xargs)" "an array of builds, and one of trials"
    same "10:00 4G 1,30:00 4G 1" "$(squeue -h -o '%l %m %J' | sort | paste -sd,)" "time, memory and threads for each core"
    experiment status
    contains "Slurm still has jobs" said
    refuses 1 "Slurm still has jobs" finecov experiment run my.plan -o out
    # The lock holds this trial back until it is cancelled.
    mkdir -p out/trials/door/killed/1
    exec 9>out/trials/door/killed/1/lock
    flock 9
    scontrol update PartitionName=all State=UP
    await_that test -e out/trials/door/killed/1/log
    scancel "$(tail -n 1 out/slurm/jobs)_1"
    await_that queue_is_empty
    exec 9>&-
    experiment report
    same $'plain done\nplain done\nkilled failed' "$(query trials 'select arm, state from t')"
    contains "FAILED: Slurm job" said

    experiment run --slurm
    contains "1 of 3 trials to run" told
    await_that queue_is_empty
    experiment report
    same 3 "$(query trials "select count(*) from t where state = 'done' and labels + 0 > 0")"
    # The daemons would write into the folder while it is removed.
    jobs -p | xargs kill -KILL
    wait
}

# In these namespaces there is no network but loopback, and the daemons end with the test.
test_trials_run_as_job_arrays() {
    needs slurmctld
    local isolated=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    "${isolated[@]}" true || skip "slurmd and its namespaces need root"
    "${isolated[@]}" "$TESTS/slurm.sh" on_slurm
}

run_tests "$@"
