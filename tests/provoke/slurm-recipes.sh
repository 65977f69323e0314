#!/usr/bin/env bash
# Runs the two Slurm recipes of docs/usage.md on a one-node cluster. As root: bash slurm-recipes.sh PATH/TO/whyfail
#
# Needs Debian's slurmctld, slurmd, slurmdbd, slurm-client, munge and mariadb-server. Everything runs in its own mount,
# network and pid namespaces with loopback only, so the daemons and their files end with the script.
set -euo pipefail

if [ "${2:-}" != --inside ]; then
  binary=$(realpath "${1:?name the whyfail binary}")
  exec timeout -s KILL 400 unshare -mnpuf --mount-proc --kill-child bash "$0" "$binary" --inside
fi

# recipe N: the Nth code block of the Slurm section.
recipe() {
  awk -v wanted="$1" '/^## / { inside = /Slurm/ } inside && /^```/ { fence++; next } inside && fence == 2 * wanted - 1' \
    "$usage"
}

await() {
  for _ in $(seq 120); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.5
  done
  echo "gave up waiting for: $*" >&2
  tail /srv/slurm/*.log >&2
  exit 1
}

is_idle() { [ -z "$(squeue --noheader)" ] && [ "$(sinfo --noheader -o %T)" = idle ]; }
as_user() { setpriv --reuid=65534 --regid=65534 --clear-groups env -i PATH="$PATH" SLURM_CONF="$SLURM_CONF" "$@"; }

start_cluster() {
  ip link set lo up
  hostname node1
  for folder in /srv /run /usr/local/bin; do mount -t tmpfs -o mode=755 tmpfs "$folder"; done
  mkdir /srv/slurm /run/munge /run/mysqld
  install "$1" /usr/local/bin/whyfail
  # getaddrinfo does not count 127.0.0.1 as a configured address.
  ip address add 127.0.0.2/8 dev lo
  echo '127.0.0.1 localhost node1' >/srv/hosts
  mount --bind /srv/hosts /etc/hosts
  recipe 2 >/srv/slurm/epilog
  chmod +x /srv/slurm/epilog
  cat >"$SLURM_CONF" <<END
ClusterName=lab
SlurmctldHost=node1(127.0.0.1)
SlurmUser=root
StateSaveLocation=/srv/slurm/state
SlurmdSpoolDir=/srv/slurm/spool
SlurmctldLogFile=/srv/slurm/slurmctld.log
SlurmdLogFile=/srv/slurm/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
Epilog=/srv/slurm/epilog
NodeName=node1 NodeAddr=127.0.0.1 CPUs=8
PartitionName=main Nodes=node1 Default=YES
END
  printf '%s\n' DbdHost=localhost SlurmUser=root StorageType=accounting_storage/mysql StorageUser=root \
    LogFile=/srv/slurm/slurmdbd.log >/srv/slurm/slurmdbd.conf
  chmod 600 /srv/slurm/slurmdbd.conf

  mungekey --create --keyfile /srv/slurm/munge.key
  munged --force --key-file /srv/slurm/munge.key --log-file /srv/slurm/munge.log --seed-file /srv/slurm/munge.seed
  mariadb-install-db --no-defaults --datadir=/srv/db >/dev/null 2>&1
  mariadbd --no-defaults --user=root --datadir=/srv/db --skip-networking --socket=/run/mysqld/mysqld.sock \
    >/srv/slurm/mariadb.log 2>&1 &
  await mariadb-admin ping
  slurmdbd
  await sacctmgr list cluster
  slurmctld
  slurmd
  await is_idle
}

passed=0 failed=0

# expect WHAT COMMAND...
expect() {
  if "${@:2}"; then passed=$((passed + 1)); else failed=$((failed + 1)) && echo "FAILED: $1"; fi
}

names_cause() { grep -q 'errno/quota' "$@"; }
has_no_report() { ! compgen -G '*.why' >/dev/null; }

# new_job NAME [LINE]: enters a new folder whose train.sh runs LINE, or fails.
new_job() {
  install -d -o nobody "/srv/$1"
  cd "/srv/$1"
  printf '%s\n' '#!/bin/sh' 'echo step 1' "${2:-echo 'OSError: [Errno 122] Disk quota exceeded' >&2; exit 1}" >train.sh
}

submit() {
  as_user sbatch --quiet "$@" train.sh
  await is_idle
}

# follow [SBATCH-OPTION]: runs the first recipe.
follow() {
  as_user sh -c "$(recipe 1 | sed "1s/--parsable/& ${1:-}/")" >/dev/null
}

usage=$(realpath "$(dirname "$0")/../../docs/usage.md")
export SLURM_CONF=/srv/slurm/slurm.conf
start_cluster "$1"

new_job default && submit
expect 'Epilog: the default name' names_cause slurm-*.out.why
expect 'Epilog: the user owns the report' test "$(stat -c %U slurm-*.out.why)" = nobody
job=$(basename slurm-*.out .out) && rm ./*.why
env -i SLURM_CONF="$SLURM_CONF" SLURM_JOB_ID="${job#slurm-}" SLURM_JOB_USER=nobody SLURM_NODELIST='node[1-2]' \
  SLURMD_NODENAME=node2 /srv/slurm/epilog
expect 'Epilog: a second node does nothing' has_no_report

new_job 'with space' && submit --job-name='my run' --output='%x-%u-%j.log' --error='%j.err'
expect 'Epilog: a pattern, and a separate stderr' names_cause 'my run-nobody-'*.log.why

new_job array && submit --array=1-3
for task in 1 2 3; do expect "Epilog: array task $task" names_cause slurm-*_$task.out.why; done

new_job healthy 'echo done' && follow && await is_idle
expect 'neither recipe reports on a healthy job' has_no_report

new_job follower && follow && await is_idle
expect 'follower: a failed job' names_cause slurm-*[0-9].why

new_job clusters && follow --clusters=lab && await is_idle
expect 'follower: under --clusters' names_cause slurm-*[0-9].why

new_job cancelled 'sleep 100' && follow --job-name=victim
await grep -q step -r . --include='*.out'
scancel --name=victim && await is_idle
expect 'follower: a cancelled job' grep -q slurm/cancelled slurm-*[0-9].why
expect 'follower: the state is whole' test -z "$(grep -F 'CANCELLED+' slurm-*[0-9].why)"

echo "$passed passed, $failed failed"
[ "$failed" = 0 ]
