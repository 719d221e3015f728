# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A CPU whose char is unsigned, and whose compiler fuses multiplications and additions by default.
# Under qemu-user the unit tests pass, and pages are read as by Debian's own Tesseract.

. "$(dirname "$0")/support/cross.sh"
make_plain all tests/support/draw_page
foreign_root aarch64 arm64 pocl-opencl-icd tesseract-ocr
configure "${foreign[@]}" --enable-werror CXXFLAGS=-O2
test_under_qemu aarch64
build_tesseract patched 5.3.0 "$PWD" "${foreign[@]}" CXXFLAGS=-O2

# launcher NAME PROGRAM LIBRARIES
launcher() {
  printf '#!/bin/bash\nexec qemu-aarch64 -L %q -E LD_LIBRARY_PATH=%q %q "$@"\n' "$root" "$3" "$2" >"$1"
  chmod +x "$1"
}
rm -f opencl/.libs/tessocl-server
launcher opencl/.libs/tessocl-server "$PWD/opencl/tessocl-server" "$root/usr/lib/aarch64-linux-gnu"
launcher stock "$root/usr/bin/tesseract" "$root/usr/lib/aarch64-linux-gnu"
launcher patched "$PWD/prefix/bin/tesseract" "$PWD/prefix/lib"

export TEST_MODULE=$PWD/opencl/.libs/tessocl.so TEST_CACHE=$PWD/cache
export PAGES='bw-typewriter.png colour-huckfinn.jpg grey-book-lucasta.jpg'
compare_by reads_every_way "$PWD"/{patched,stock} neon-i8mm off
# A core without the dot product.
QEMU_CPU=cortex-a53 compare_by reads_every_way "$PWD"/{patched,stock} auto

# PoCL starts the host's linker. It is slow here, so it gets one real page. It claims no subnormal
# numbers on ARM64, so float models stay on the host.
mkdir -p vendors linker
echo "$root/usr/lib/aarch64-linux-gnu/libpocl.so.2" >vendors/pocl.icd
printf '#!/bin/bash\nexec aarch64-linux-gnu-ld "$@" -L%q -L/usr/aarch64-linux-gnu/lib\n' \
  "$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)")" >linker/ld
chmod +x linker/ld
OCL_ICD_VENDORS=$PWD/vendors COMPILER_PATH=$PWD/linker PAGES=colour-huckfinn.jpg INTEGER_ONLY=1 \
  compare_by reads_every_way "$PWD"/{patched,stock} device
