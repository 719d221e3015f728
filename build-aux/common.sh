# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the build scripts share.

set -euo pipefail

top=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Prints the comment at the top of the script.
usage() {
  sed -n '4,/^$/s/^# \?//p' "$0"
}

misuse() {
  usage >&2
  exit 2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "run this as root, or install sudo: $*"
    sudo "$@"
  fi
}

# logged LOG COMMAND...: shows the command's output only if it fails.
logged() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  die "this failed: $*; the whole output is in $log"
}

# documented PAGE TEXT: prints the lines of the page's first block of code that holds the text.
documented() {
  awk -v text="$2" '/^```/ { if (found) exit; inside = !inside; block = ""; next }
    inside { block = block $0 "\n"; found = found || index($0, text) }
    END { printf "%s", block; exit !found }' "$top/$1"
}

make_configure() {
  [[ -x $top/configure ]] || autoreconf --install "$top"
}

# private_apt STATE TYPE SUITE [ARCHITECTURE]: sets `apt` to an apt-get command that sees only that
# suite of the system's own mirror, and keeps its state in STATE. It needs no privileges.
private_apt() {
  local state=$1 architecture=${4:-$(dpkg --print-architecture)}
  mkdir -p "$state"/{lists,cache/archives}/partial
  : >"$state/status"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" \
    >"$state/sources.list"
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status"
    -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
  "${apt[@]}" --error-on=any update
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep . ||
    die "apt knows no Debian mirror; on Debian, run apt-get update"
}
