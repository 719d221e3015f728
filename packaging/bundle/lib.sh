# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the scripts of the bundles share: questions about the system's libraries.

. "$(dirname "${BASH_SOURCE[0]}")/../../build-aux/common.sh"

# shellcheck disable=SC2034 # The scripts use it.
here=$top/packaging/bundle
export LC_ALL=C
umask 022

# package_of FILE: dpkg knows a file in /usr/lib by that name, or by the one in /lib.
package_of() {
  local file
  file=$(realpath "$1")
  { dpkg-query --search "$file" || dpkg-query --search "${file#/usr}"; } 2>/dev/null | sed -n '1s/: .*//p' | grep . ||
    die "$1 is from no package, so its licence and its source are unknown"
}

# linked_as NAME...: the file that the loader takes for each library that -lNAME links.
linked_as() {
  local name file
  for name; do
    file=$(realpath -e "$(${CXX:-c++} -print-file-name="lib$name.so")") || exit
    echo "${file%/*}/$(patchelf --print-soname "$file")"
  done
}

# needed_by FILE...: the paths of the libraries that they load, but for the C library's and ours.
needed_by() {
  local found
  found=$(ldd "$@") || exit
  ! grep 'not found' <<<"$found" >&2 || die "a library is missing"
  awk '$2 == "=>" && $1 != "libtesseract.so.5" && !seen[$1]++ { print $1, $3 }' <<<"$found" |
    awk 'NR == FNR { theirs[$1]; next } !($1 in theirs) { print $2 }' \
      <(dpkg-query --listfiles "libc6:$(dpkg --print-architecture)" | sed 's|.*/||') - | sort
}
