#!/bin/bash
# Usage, under with-slurm: slurm_scenarios.sh SCENARIO COMMAND
# Runs COMMAND while things go wrong, and then lists every job that Slurm was given.
set -eu
command=$2
await() { until eval "$1"; do kill -0 "$run"; sleep .3; done; }
start() { bash -c "exec $command" & run=$!; }
is() { [ "$(squeue --noheader --states=all --jobs="$1" --format=%T 2>/dev/null)" = "$2" ]; }
# Trial submissions use up job numbers, so the jobs are found by their state.
await_job() { await 'job=$(squeue --noheader --states=PENDING --format=%i | head -1); [ -n "$job" ]'; }
queue() { scontrol update PartitionName=all State="$1"; }

killed_then_cancelled() {
  queue DOWN
  start; await_job
  kill -KILL "$run"; wait "$run" || true
  start; await "is $job CANCELLED"
  await_job; scancel "$job"
  queue UP
}

refused_then_timed_out_with_accounting_stopped() {
  bash -c "${command/2024_01/nobody}" || echo "refused with status $?"
  queue DOWN
  start; await_job
  touch "/etc/slurm/stall.$job"
  queue UP; await "is $job RUNNING"
  scontrol update JobId="$job" EndTime=now+2
  kill "$(cat /etc/slurm/slurmdbd.pid)"
}

"$1"
wait "$run"
squeue --noheader --states=all --sort=i --format="job %T %a %P %m %l"
