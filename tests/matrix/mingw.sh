# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Everything, built for Windows with MinGW-w64, against a stock build under Wine.

host=x86_64-w64-mingw32 system=Windows
export CC=$host-gcc-posix CXX=$host-g++-posix RC=$host-windres
. "$(dirname "$0")/support/from_source.sh"
install_packages mingw wine
build_all
exports=$("$host-objdump" -p patched/lib/tesseract-opencl/tessocl.dll | sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/.*\] *//p')
[[ $exports == $'Table\ntessocl_table' ]]

for kind in stock patched; do
  cp "$root"/bin/*.dll "$kind/bin"
  for name in libstdc++-6 libgcc_s_seh-1 libwinpthread-1; do
    cp "$($CXX -print-file-name=$name.dll)" "$kind/bin"
  done
  for program in "$kind"/bin/*.exe; do
    printf '#!/bin/sh\nexec wine %q "$@"\n' "$PWD/$program" >"${program%.exe}.sh"
    chmod +x "${program%.exe}.sh"
  done
done
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill' EXIT
mkdir -p "$WINEPREFIX" && wineserver --persistent=600
wineboot --init >wine.log 2>&1
unset CC CXX PKG_CONFIG_LIBDIR
compare_by other_system "$PWD/patched/bin/tesseract.sh" "$PWD/stock/bin/tesseract.sh" "$PWD/patched/bin/tesseract-opencl.sh"
