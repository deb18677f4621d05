#!/usr/bin/env bash
# with_slurm.sh COMMAND...: run a command beside a real one-node SLURM. Needs root.
# The daemons get a network with only loopback, and end when the command does.
set -euo pipefail

if [ $$ != 1 ]; then
    exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, SLURM's address look-up finds nothing

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
# Snakemake's plugin clears SLURM_CONF, so the file goes in the usual place, in a private mount.
mount --bind "$state" /etc/slurm
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=1000000
PartitionName=test Nodes=localhost Default=YES State=UP
CONF
slurmctld
slurmd

for _ in {1..60}; do
    if [ "$(sinfo --noheader --format=%T)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
cat "$state"/*.log >&2
echo "Error: SLURM did not start" >&2
exit 1
