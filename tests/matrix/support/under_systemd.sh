# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Usage: under_systemd.sh PREFIX
#
# Runs one-server.sh and two-servers.sh under a user's systemd. That has its own processes, /run and
# control group, so it sees nothing of the machine's.

set -eux
if (($$ != 1)); then
  group=$(findmnt -nt cgroup2 -o TARGET | sed -n 1p)$(sed -n 's/^0:://p' /proc/self/cgroup)/test-$$
  mkdir "$group"
  trap 'find "$group" -depth -type d -delete' EXIT
  (echo $BASHPID >"$group/cgroup.procs" && exec unshare --cgroup --pid --fork --mount-proc bash "$0" "$@")
  exit
fi
mount -t tmpfs run /run
mount -t cgroup2 groups /sys/fs/cgroup
mkdir -p /run/systemd/system /run/home/.config/systemd/user
mkdir -m 700 /run/user
export HOME=/run/home TMPDIR=/run/home XDG_RUNTIME_DIR=/run/user XDG_CACHE_HOME=$PWD/cache POCL_DEVICES='pthread pthread'
ln -s "$1"/lib/systemd/user/tesseract-opencl.{service,socket} "$HOME/.config/systemd/user"
# The service inherits the device, since by itself it takes no CPU driver.
TESSERACT_OPENCL_DEVICE=1 sh -c 'mkdir /sys/fs/cgroup/user && echo $$ >/sys/fs/cgroup/user/cgroup.procs &&
  exec /lib/systemd/systemd --user' &

await() {
  # shellcheck disable=SC2016 # The inner shell expands it.
  timeout 300 sh -c 'until [ -S "$0" ]; do sleep 1; done' "$XDG_RUNTIME_DIR/$1"
}

await systemd/private
read_through() {
  TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_TIMEOUT=300 TESSERACT_OPENCL_SERVER=$1 tesseract page.png - |
    cmp - stock.txt
}

bash -e one-server.sh
[[ $(systemctl --user is-active tesseract-opencl.service) == inactive ]]
read_through auto
systemctl --user is-active tesseract-opencl.service
systemctl --user stop tesseract-opencl.service
read_through auto

# The service alone.
systemctl --user stop tesseract-opencl.{socket,service}
systemctl --user enable --now tesseract-opencl
bash -e two-servers.sh
for socket in tesseract-opencl{,-1,-2}.sock; do
  await "$socket"
  read_through "$XDG_RUNTIME_DIR/$socket"
done
