# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Every other driver that runs without a GPU gives stock's bytes, or is refused with the reason.

. "$(dirname "$0")/lib.sh"
make_plain all tests/support/draw_page tests/network/network_test

# from_debian SUITE: unpacks Mesa with all that it needs, beside the system.
from_debian() {
  [[ -d $1/root ]] && return
  private_apt "$PWD/$1" deb "$1"
  "${apt[@]}" install --yes --download-only --no-install-recommends mesa-opencl-icd >/dev/null
  for package in "$1"/cache/archives/*.deb; do
    dpkg-deb --extract "$package" "$1/unpacked"
  done
  mv "$1/unpacked" "$1/root"
}

# try NAME SCRIPT [LAUNCHER...]: with the driver that the environment names.
try() {
  echo "== $1: $2"
  (
    export TEST_CACHE=$PWD/cache-$1 TEST_CORPUS=${TEST_CORPUS-}
    # shellcheck source=/dev/null
    . "$plain/tests/env.sh"
    bash "$top/tests/matrix/support/$2.sh" "${@:3}"
  )
}

export RUSTICL_ENABLE=llvmpipe LP_CL=1
for suite in bookworm trixie; do
  from_debian $suite
  root=$PWD/$suite/root
  # Mesa looks for its built-in functions and headers in fixed places, and Debian 13's needs its own
  # C library.
  # shellcheck disable=SC2016 # The inner shell expands it.
  launcher=(unshare --mount sh -c 'mount -t overlay -o "lowerdir=$0/usr/lib:/usr/lib" mesa /usr/lib &&
    mount -t overlay -o "lowerdir=$0/usr/share:/usr/share" mesa /usr/share && exec "$@"' "$root")
  ((EUID == 0)) || launcher=(unshare --map-root-user "${launcher[@]:1}")
  export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/rusticl.icd
  try "mesa-$suite" right_or_refused "${launcher[@]}"
done

for package in intel-opencl-rt 'pocl-cpu>=7'; do
  from_conda "$package"
  # They need a newer C++ library than Debian 12's.
  OCL_ICD_VENDORS=$conda/etc/OpenCL/vendors try "${conda##*/}" right_or_refused \
    env LD_PRELOAD="$conda/lib/libstdc++.so.6"
done
