# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The default socket, TESSERACT_OPENCL_SERVER=auto, and a start by the first page.

. "$TEST_SOURCE/tests/server/lib.sh"
need TEST_TOOL TEST_PATCHED TEST_STOCK
need_device

# Whatever is the default lies in this test's own directory.
export TMPDIR=$scratch/tmp XDG_RUNTIME_DIR=$scratch/run
mkdir -m 700 tmp run
spare=$TMPDIR/tesseract-opencl-$EUID
image=$(page 1 2 1 png)

finds_it() {
  TESSERACT_OPENCL_SERVER=${1-auto} TESSERACT_OPENCL_DEVICE='' same_as_stock "$image" out tsv && on_device network
}
ended_well() { wait "$server" && [[ ! -e $1 ]]; }

TESSERACT_OPENCL_STRICT='' TESSERACT_OPENCL_SERVER=auto \
  check "with no server, auto reads on the host" same_as_stock "$image" out tsv

start_server
check "serve has a default socket" says "$log" "at $XDG_RUNTIME_DIR/tesseract-opencl.sock"
check "auto finds it, however it is typed" finds_it ' "Auto" '
kill_tree "$server"

start serving env -u XDG_RUNTIME_DIR "$TEST_TOOL" serve --device "${TEST_DEVICE:-1}"
check "it has one without XDG_RUNTIME_DIR" says "$log" "at $spare/tesseract-opencl.sock"
check "in a private directory" equal "$spare" "$(find "$spare" -type d -perm 700)"
XDG_RUNTIME_DIR='' check "auto finds that" finds_it
check "also past a dead server's socket" finds_it
kill_tree "$started"

chmod 777 "$spare"
XDG_RUNTIME_DIR=$scratch/gone "$TEST_TOOL" serve 2>error
check "a directory that others can write is refused" says error "cannot have $spare"

start_server --idle 1 "$socket"
check "--idle ends it with status 0 and no socket" ended_well "$socket"

command -v systemd-socket-activate >/dev/null || exit 0
socket=$XDG_RUNTIME_DIR/tesseract-opencl.sock
# activate ARGUMENT...: holds the socket, and becomes the server at the first connection.
activate() {
  local name passed=()
  for name in $(compgen -e); do
    passed+=(-E "$name")
  done
  rm -f "$socket"
  start Listening systemd-socket-activate -l "$socket" "${passed[@]}" "$TEST_TOOL" serve "$@"
}

activate --device "${TEST_DEVICE:-1}"
check "the first page starts the server, and waits for it" finds_it
check "which has the passed socket" says "$log" "at $socket"
kill "$started"
check "and ends well" wait "$started"
check "but leaves the socket to its owner" test -S "$socket"
