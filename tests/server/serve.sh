# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `tesseract-opencl serve` as a process: its start, its sockets, its end and its systemd unit.

. "$TEST_SOURCE/tests/server/lib.sh"
need TEST_TOOL
need_device

# refuses TEXT ARGUMENT...
refuses() {
  ! timeout 600 "$TEST_TOOL" serve --device "${TEST_DEVICE:-1}" "${@:2}" 2>error && says error "$1"
}

# ends_cleanly SIGNAL
ends_cleanly() {
  kill "-$1" "$server" && wait "$server" && [[ ! -e $socket ]]
}

has_one_socket_and_it_is_local() {
  local inodes
  inodes=$(find "/proc/$server/fd" -lname 'socket:*' -printf '%l\n' | tr -dc '0-9\n')
  equal "$(awk -v path="$socket" '$8 == path { print $7; exit }' /proc/net/unix)" "$inodes"
}

start_server "$socket" </dev/null
check "the socket has mode 0600" equal "$socket" "$(find "$socket" -type s -perm 600)"
[[ -e /proc/net/unix ]] && check "there is no network port" has_one_socket_and_it_is_local
check "a second server on the socket is refused" refuses "already listens" "$socket"
check "SIGTERM ends it with status 0 and no socket" ends_cleanly TERM
check "it printed one line" equal 1 "$(($(wc -l <"$log")))"

start_server "$socket"
kill_tree "$server"
check "a killed server leaves its socket" test -S "$socket"
start_server "$socket"
check "the next takes it over, and SIGINT ends that" ends_cleanly INT

start_server "$socket"
check "a client connects and stalls" start ready "$TEST_BUILD/tests/server/bad_peer" idle "$socket"
check "SIGTERM ends the server all the same" ends_cleanly TERM

echo notes >notes.txt
check "a file in the socket's place is refused" refuses "is not a socket" notes.txt
check "and kept" equal notes "$(<notes.txt)"
check "a missing directory is named" refuses "$scratch/no/server.sock" "$scratch/no/server.sock"
check "a path too long for a socket is refused" refuses "a socket's path" "$(printf %0200d 0)"
check "so is a limit of no connections" refuses connections --connections 0 "$socket"

# The unit names the installed tool, which need not exist yet.
unit_is_valid() {
  sed "s|^ExecStart=\"[^\"]*\"|ExecStart=\"$TEST_TOOL\"|" \
    "$TEST_BUILD/opencl/server/tesseract-opencl.service" >tesseract-opencl.service &&
    cp "$TEST_SOURCE/opencl/server/tesseract-opencl.socket" . &&
    XDG_RUNTIME_DIR=$scratch systemd-analyze --user --man=no --generators=no \
      verify tesseract-opencl.{service,socket} >findings 2>&1 &&
    equal "" "$(grep -F tesseract-opencl findings)"
}
command -v systemd-analyze >/dev/null && check "systemd accepts the units" unit_is_valid
exit 0
