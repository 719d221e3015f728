# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Every kernel that AMD's and Intel's GPUs can get compiles for them, and stays in their registers.

. "$(dirname "$0")/lib.sh"
install_packages gpus
make_plain tests/faults/programs

# Beside the system, where Intel's driver does not join the list of drivers.
if [[ ! -d root ]]; then
  private_apt "$PWD/apt" deb bookworm
  "${apt[@]}" download intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libopencl-clang14 \
    libllvmspirvlib14 rocm-device-libs
  for package in ./*.deb; do
    dpkg-deb --extract "$package" unpacked
  done
  mv unpacked root
fi
libraries=$PWD/root/usr/lib/x86_64-linux-gnu

# spills GPU FILE OPTION...: prints the kernels that need memory for their own values.
spills() {
  if [[ $1 == gfx* ]]; then
    clang-15 -x cl --target=amdgcn-amd-amdhsa -mcpu="$1" -O3 -S -o code.s \
      --rocm-device-lib-path="$libraries/amdgcn/bitcode" "${@:2}" || return
    awk '$1 == ".name:" { name = $2 }
      $1 ~ /^\.(private_segment_fixed_size|vgpr_spill_count):/ && $2 > 0 { print name, $1, $2 }' code.s
  else
    LD_LIBRARY_PATH=$libraries logged ocloc.log root/usr/bin/ocloc compile -device "$1" -file "$2" \
      -options "${*:3}" -out_dir binaries
    sed -n '/spilled/p' ocloc.log
  fi
}

# Vega, CDNA 2 and RDNA 2; Gen9, Xe and Arc. The last two have no double precision.
gpus=(gfx906 gfx90a gfx1030 skl tgllp dg2)

cat >greedy.cl <<'END'
#define EACH _Pragma("unroll") for (int i = 0; i < 40; ++i)
kernel void greedy(global float16* values, int turns) {
  float16 kept[40];
  EACH kept[i] = values[get_global_id(0) * 40 + i];
  for (; turns > 0; --turns) EACH kept[i] *= kept[(i + 1) % 40];
  EACH values[get_global_id(0) * 40 + i] = kept[i];
}
END
for gpu in "${gpus[@]}"; do
  [[ $(spills "$gpu" greedy.cl -cl-std=CL1.2) == *greedy* ]] || die "a spill goes unnoticed on $gpu"
done

# The others are for CPUs and for NVIDIA's GPUs.
"$plain/tests/faults/programs" write . | grep -vE -- '-D(LANES=16|RESIDENT|SPAN=4)' >list
failed=0
while read -r -a program; do
  for gpu in "${gpus[@]}"; do
    [[ $gpu == @(tgllp|dg2) ]] && grep -q cl_khr_fp64 "${program[0]}" && continue
    found=$(spills "$gpu" "${program[@]}")
    echo "$gpu ${program[*]}: ${found:-no spills}"
    [[ -z $found ]] || failed=1
  done
done <list
exit "$failed"
