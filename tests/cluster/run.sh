#!/usr/bin/env bash
# Runs splits on GNU parallel and on a one-node Slurm of its own, on the loopback address.
#
#   apt-get install parallel slurmctld slurmd slurm-client munge
#   tests/cluster/run.sh [PROGRAM]
set -euo pipefail

repository=$(cd "$(dirname "$0")/../.." && pwd)
program=$(realpath "${1:-$repository/target/release/exacta}")
PATH=$(dirname "$program"):$PATH:/usr/sbin
home=$(mktemp -d)
daemons=()

clean_up() {
  if ((${#daemons[@]})); then
    kill "${daemons[@]}" 2>/dev/null || true
    wait
  fi
  rm -rf "$home"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 "$home"/*.log >&2
  exit 1
}

await() {
  for _ in $(seq 1200); do
    if "$@" &>/dev/null; then return; fi
    sleep 0.1
  done
  fail "waited in vain for: $*"
}

expect() {
  [[ $2 == "$3" ]] || fail "$1 gave '$2', not '$3'"
  echo "ok: $1"
}

start() {
  "$@" &>"$home/$1.log" &
  daemons+=($!)
}

start_slurm() {
  local node port=$((20000 + RANDOM % 10000))
  node=$(hostname -s)
  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=exacta
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=5
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES State=UP
CONF
  chmod 755 "$home"
  mkdir "$home/state" "$home/spool"
  mungekey --create --keyfile "$home/munge.key"
  start munged -F --socket "$home/munge.socket" --key-file "$home/munge.key" \
    --pid-file "$home/munged.pid" --seed-file "$home/munge.seed"
  await test -S "$home/munge.socket"
  start slurmctld -D
  start slurmd -D
  await is_idle
}

is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }
is_drained() { [[ -z $(squeue --noheader) ]]; }
is_pending() { [[ $(squeue --noheader --jobs "$1" --format %t) == PD ]]; }

cd "$home"
# shellcheck disable=SC2016 # The name must reach every command as it is.
folder='a "folder" of $jobs; it'\''s {} 100%'

line=$(exacta split "$repository/specs/queens.exa" -D n=16 --jobs 40 --out "$folder" --quiet)
eval "$line"
expect "a count on GNU parallel" "$(exacta merge "$folder")" 14772512
rm -r "$folder"

start_slurm
exacta split "$repository/specs/queens.exa" -D n=16 --up-to-symmetry --jobs 30 --array-size 4 --out "$folder" &>/dev/null
sbatch --quiet --wait "$folder/slurm.sh"
expect "30 jobs in an array of 4" "$(exacta merge "$folder" --quiet)" 1846955
rm -r "$folder"

exacta split "$repository/specs/fewest-queens.exa" -D n=13 --solve --jobs 4 --out first &>/dev/null
mv first moved
sbatch --quiet --wait moved/slurm.sh moved
expect "an optimum, in a folder that was moved" "$(exacta merge moved --format indexes --quiet | wc -w)" 7

# Each of these jobs takes long enough to save its progress.
exacta split "$repository/specs/queens.exa" -D n=18 --jobs 2 --out long &>/dev/null
array=$(sbatch --parsable long/slurm.sh)
await test -f long/progress/1 -a -f long/progress/2
scontrol requeue "${array}_1"
scancel "${array}_2"
await is_pending "${array}_1"
scontrol update JobId="${array}_1" StartTime=now
await is_drained
expect "merge after a requeue and a cancel" "$(exacta merge long 2>&1 | grep -o 'no result.*')" "no result: 2"
expect "the saves on SIGTERM" "$(grep -c 'is unfinished' "exacta-$array.log")" 2
sbatch --quiet --wait long/slurm.sh
expect "a count that was submitted again" "$(exacta merge long)" 666090624
