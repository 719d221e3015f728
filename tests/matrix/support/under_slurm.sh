# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: under_slurm.sh BIN
#
# Runs recipe.sh on ./archive under a Slurm of one node, and kills and requeues one task. The cluster
# has its own processes, /run and network, which holds only the loopback interface.

set -eux -o pipefail
(($$ == 1)) || exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
ip link set lo up
# With 127.0.0.1 alone, the resolver takes the host for one without IPv4.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mount -t tmpfs run /run
mkdir -p /run/{munge,state,spool,bin}

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
export SLURM_CONF=$PWD/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
MpiDefault=none
MailProg=/bin/true
# A requeued task waits that long.
AuthInfo=cred_expire=5
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=localhost Default=YES
END
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &

await() {
  timeout 120 sh -c "until $1; do sleep 0.2; done"
}

# The third task finishes one page, and hangs halfway through the output of its next.
cp "$1/tesseract-opencl" /run/bin # It runs the `tesseract` beside it.
cat >/run/bin/tesseract <<END
#!/bin/sh
# So that it sees every page.
unset TESSERACT_OPENCL_RESIDENT
case \$1 in archive/*) ;; *) exec "$1/tesseract" "\$@" ;; esac
if [ \$SLURM_ARRAY_TASK_ID = 3 ] && [ -z "\$SLURM_RESTART_COUNT" ] && ! mkdir did-a-page; then
  echo half >"\$2.txt" && echo \$PPID >halfway && exec sleep 600
fi
[ \$SLURM_ARRAY_TASK_ID != 3 ] || basename \$1 .png >>read-by-3
echo \$1 >>all-read
exec "$1/tesseract" "\$@"
END
chmod +x /run/bin/tesseract
export PATH=/run/bin:$PATH TMPDIR=/run XDG_CACHE_HOME=/run/cache

await 'sinfo -h -o %t | grep -qx idle'
job=$(sh recipe.sh | tr -dc 0-9)
# shellcheck disable=SC2016 # The inner shell expands it.
await '[ -s halfway ] && [ -s read-by-3 ] && [ -e text/$(cat read-by-3).txt ]'
kill -KILL "$(<halfway)"
await "scontrol show job ${job}_3 | grep -q JobState=FAILED"
scontrol requeue "${job}_3"
# shellcheck disable=SC2016
await '[ -z "$(squeue -h)" ]'

[[ $(scontrol show job "$job" | grep -c JobState=COMPLETED) == 8 ]]
scontrol show job "${job}_3" | grep Restarts=1
grep ', 1 unchanged, 0 failed' "slurm-${job}_3.out"
diff <(sort all-read) <(printf '%s\n' archive/* | sort)
for page in archive/*; do
  OMP_THREAD_LIMIT=1 /usr/bin/tesseract "$page" - | cmp - "text/$(basename "$page" .png).txt"
done
[[ -z $(find text/.tesseract-opencl -mindepth 1 ! -name 'journal-*' ! -name lock) ]]
