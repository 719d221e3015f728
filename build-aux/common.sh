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

# Then the system's libraries and Autotools are of no use.
compiler_is_condas() {
  [[ -n ${CONDA_PREFIX-} && $(command -v "${CXX:-c++}") == "$CONDA_PREFIX"/* ]]
}

# Debian has no pytesseract. Without micromamba, its test skips itself.
provide_pytesseract() {
  export PYTHONPATH=$top/_build/pytesseract
  [[ -d $PYTHONPATH ]] || ! command -v micromamba >/dev/null ||
    micromamba create --yes --quiet --prefix "$PYTHONPATH" -c conda-forge --no-deps pytesseract
}

project_version() {
  sed -n 's/^AC_INIT(.*, \[\(.*\)\])$/\1/p' "$top/configure.ac"
}

make_configure() {
  [[ -x $top/configure ]] || autoreconf --install "$top"
}

# apt_with_state STATE OPTION...: sets `apt` to an apt-get command that keeps its state in STATE. It
# needs no privileges.
apt_with_state() {
  mkdir -p "$1"/{lists,cache/archives}/partial
  : >"$1/status"
  apt=(apt-get -qq -o "Dir::State::Lists=$1/lists" -o "Dir::State::Status=$1/status"
    -o "Dir::Cache=$1/cache" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "${@:2}")
}

# private_apt STATE TYPE SUITE [ARCHITECTURE]: such a command that sees only that suite of the
# system's Debian mirror.
private_apt() {
  local architecture=${4:-$(dpkg --print-architecture)} mirror
  mirror=$(debian_mirror) || exit
  apt_with_state "$1" -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=- \
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" >"$1/sources.list"
  "${apt[@]}" --error-on=any update
}

# own_archive STATE: such a command that sees the system's own sources, in either of apt's layouts,
# as sources of source packages.
own_archive() {
  local list parts file
  eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
  mkdir -p "$1/parts"
  for file in "$list" "$parts"/*.{list,sources}; do
    [[ ! -r $file ]] ||
      sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/I' "$file" >"$1/parts/${file##*/}"
  done
  apt_with_state "$1" -o Dir::Etc::SourceList=- -o "Dir::Etc::SourceParts=$1/parts"
  # Third parties often have no sources.
  "${apt[@]}" update 2>"$1/messages" || :
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p | grep . ||
    die "apt knows no Debian mirror; on Debian, run apt-get update"
}

# put_in_place STAGE PREFIX: copies a tree over another. Each file is whole at all times, those that
# are as before keep their dates, and Ctrl-C waits for the end.
put_in_place() (
  local file
  trap '' HUP INT TERM
  umask 022
  { find "$1" -type f -printf '%P\n' && find "$1" -type l -printf '%P\n'; } | while read -r file; do
    [[ ! -L $1/$file ]] && cmp -s "$1/$file" "$2/$file" && continue
    mkdir -p "$(dirname "$2/$file")"
    cp -P --preserve=mode "$1/$file" "$2/$file.new" && mv -fT "$2/$file.new" "$2/$file" || exit
  done
)
