# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# How `quickstart` finds what it needs, gets its source and installs, on made-up systems.

. "$TEST_SOURCE/tests/support/lib.sh"
aux=$TEST_SOURCE/build-aux

# refuses MESSAGE COMMAND...
refuses() {
  ! "${@:2}" 2>stderr && grep -qF -e "$1" stderr && return
  cat stderr && false
}

files_in() {
  find "$1" ! -type d ! -name installed -printf '%P\n' | LC_ALL=C sort | xargs
}

mkdir -p one/{bin,lib} two/bin prefix/bin
echo 1 | tee one/bin/{tool,old} one/lib/library >/dev/null && ln -s library one/lib/link
echo 2 | tee two/bin/{tool,"new one"} >/dev/null
echo theirs >prefix/bin/theirs
check "a stage is installed" "$aux/install-stage" one prefix
check "with its links" equal "library 1" "$(readlink prefix/lib/link) $(<prefix/bin/tool)"
check "the next takes its place" "$aux/install-stage" two prefix
check "wholly" equal "bin/new one bin/theirs bin/tool 2" "$(files_in prefix) $(<prefix/bin/tool)"
echo ours >one/bin/theirs
check "another's file is not overwritten" refuses "not from us" "$aux/install-stage" one prefix
check "and nothing changes then" equal "theirs 2" "$(cat prefix/bin/{theirs,tool} | xargs)"
check "quickstart uninstalls" "$TEST_SOURCE/quickstart" --uninstall=prefix
check "only ours" equal "prefix/bin/theirs" "$(find prefix ! -type d)"
check "once" refuses "nothing is installed" "$TEST_SOURCE/quickstart" --uninstall=prefix

# A system with that installer, and with no library.
lacking() {
  mkdir -p "$1" && ln -sf "$(type -P true)" "$1/$1"
  PATH=$scratch/$1:$PATH PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH='' "$aux/check-needs" "${@:2}"
}
unset CONDA_PREFIX
check "what Fedora lacks" refuses "sudo dnf install libicu-devel pango-devel" lacking dnf training
CONDA_PREFIX=$scratch check "what conda lacks" refuses "conda-forge icu pango" lacking dnf training
check "each need has a name for each installer" equal 8 "$(awk '/^[a-z]/ { print NF }' "$aux/needs.txt" | sort -u)"
mkdir libraries
printf 'Name: x\nDescription: x\nVersion: 1\n' | tee libraries/{icu-i18n,pangocairo}.pc >/dev/null
PKG_CONFIG_LIBDIR=$scratch/libraries check "nothing is missing" "$aux/check-needs" training

[[ -x /usr/lib/apt/apt-helper ]] || { echo "skipped: the rest is for systems with apt" && exit; }

# The package manager knows of nothing, and is never asked to install.
mkdir bare
printf '#!/bin/sh\n' >bare/dpkg-query
printf '#!/bin/sh\ntouch "%s/called"\n' "$scratch" | tee bare/{sudo,apt-get} >/dev/null
chmod +x bare/*
mkdir clone && cp -r "$TEST_SOURCE"/{quickstart,packaging} clone && mkdir clone/build-aux
find "$aux" -maxdepth 1 -type f -exec cp -t clone/build-aux {} +
if command -v python3 >/dev/null; then
  PATH=$scratch/bare:$PATH PYTHONPATH=clone/packaging/bundle check "pip's build names what is missing" \
    refuses "apt-get install --no-install-recommends autoconf" python3 -c 'import wheel_backend as b; b.build_wheel(".")'
  check "also for the wheel, but no driver" equal "1 0" "$(grep -c patchelf stderr) $(grep -c pocl stderr)"
  check "and installs nothing" test ! -e called
fi
check "a bundle takes no library of an unknown licence" \
  refuses "may not hold /usr/lib/libjbig.so.0" "$TEST_SOURCE/packaging/bundle/write-notice" 5.3.0 /usr/lib/libjbig.so.0
check "and allows none under the GPL" equal "" \
  "$(grep -E '^[^#]* A?GPL' "$TEST_SOURCE/packaging/bundle/licences.txt" | grep -v 'WITH GCC-exception')"

# archive VERSION: an archive like Ubuntu's, whose sources name only binary packages.
archive() {
  local name=tesseract_$1.orig.tar.gz index=archive/dists/noble/universe/source/Sources
  rm -rf archive && mkdir -p archive/pool "${index%/*}" sources.list.d
  echo "$1" >"archive/pool/$name"
  printf 'Package: tesseract\nBinary: tesseract-ocr\nVersion: %s-1\nDirectory: pool\nChecksums-Sha256:\n %s %s %s\n' \
    "$1" "$(sha256sum <"archive/pool/$name" | cut -c-64)" "$(wc -c <"archive/pool/$name")" "$name" >"$index"
  printf 'Types: deb\nURIs: file:%s\nSuites: noble\nComponents: universe\nTrusted: yes\n' "$scratch/archive" \
    >sources.list.d/ubuntu.sources
}
printf 'Dir::Etc::SourceList "%s";\nDir::Etc::SourceParts "%s";\n' "$scratch"/sources.list{,.d} >apt.conf
export APT_CONFIG=$scratch/apt.conf

archive 5.3.4
check "the system's own source" equal 5.3.4 "$(cat "$("$aux/fetch-tesseract" system fetched)")"
echo "5.3.5" >archive/pool/tesseract_5.3.4.orig.tar.gz
check "a damaged one is refused" refuses "Hash Sum mismatch" "$aux/fetch-tesseract" system fetched
archive 4.1.1
check "and one that is too old" refuses "5.3.0 and later" "$aux/fetch-tesseract" system fetched
archive 5.5.1
rm sources.list.d/* && echo "deb [trusted=yes] file:$scratch/archive noble universe" >sources.list
check "the older layout" equal 5.5.1 "$(cat "$("$aux/fetch-tesseract" system fetched)")"
: >sources.list
check "no source" refuses "'universe'" "$aux/fetch-tesseract" system fetched
