# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The module links for Windows, and the glue compiles.

. "$(dirname "$0")/support/cross.sh"
install_packages mingw
host=x86_64-w64-mingw32

# Debian has none of our libraries for Windows. Import libraries need only their functions' names.
for name in lept xxhash; do
  nm -D --defined-only --without-symbol-versions "$(g++ -print-file-name="lib$name.so")" |
    awk 'BEGIN { print "EXPORTS" } $2 == "T" { print $3 }' >"$name.def"
  "$host-dlltool" --input-def "$name.def" --dllname "$name.dll" --output-lib "lib$name.dll.a"
done

portable_headers
configure --host="$host" CXX="$host-g++-posix" "${portable[@]}" OPENCL_CFLAGS=' ' \
  OPENCL_LIBS=-lOpenCL LDFLAGS="-L$PWD"
make
exports=$("$host-objdump" -p opencl/.libs/tessocl.dll | sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/.*\] *//p')
[[ $exports == $'Table\ntessocl_table' ]]
compile_glue "$host-g++-posix"
