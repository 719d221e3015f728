# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Everything, built for musl with Zig's compiler, against a stock build. Debian has musl's loader,
# but no C++ library and no OpenCL driver for it.

host=x86_64-linux-musl system=Linux
# shellcheck source=tests/matrix/support/from_source.sh
. "$(dirname "$0")/support/from_source.sh"
install_packages musl
from_conda zig
# Libtool would leave out the C++ library. Zig's stand-in for libgcc lacks __cpu_model, and brings
# its own logf and expf, which round otherwise than musl's.
for driver in cc c++; do
  cat >$host-$driver <<END
#!/bin/bash
for word; do [[ \$word == -nostdlib ]] || words+=("\$word"); done
[[ " \$* " != *" -o "* || " \$* " == *" -"[cE]" "* ]] || words+=(-Wl,--undefined-version "$(gcc -print-libgcc-file-name)")
exec "$conda/bin/zig" $driver -target $host -dynamic -mcpu=x86_64+evex512 -fno-sanitize=undefined "\${words[@]}"
END
  chmod +x $host-$driver
done
export CC=$PWD/$host-cc CXX=$PWD/$host-c++ ZIG_GLOBAL_CACHE_DIR=$PWD/zig-cache
flags[2]+=" -Wl,-rpath,$root/lib"
build_all
readelf --program-headers patched/bin/tesseract | grep -q ld-musl
unset CC CXX PKG_CONFIG_LIBDIR
PATH=$PWD/bin:$PATH
mkdir -p bin && ln -sf /usr/bin/musl-ldd bin/ldd
compare_by other_system "$PWD/patched/bin/tesseract" "$PWD/stock/bin/tesseract" "$PWD/patched/bin/tesseract-opencl" no-driver
