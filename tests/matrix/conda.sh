# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `quickstart` with conda-forge's compiler and libraries alone, and conda's tesserocr on the result.

. "$(dirname "$0")/lib.sh"
rm -rf cxx-compiler
from_conda cxx-compiler
source=$(tarball 5.5.0)
unpack_release source
cd source
unset MAKEFLAGS TESSDATA_PREFIX
export CXXFLAGS=-O1
activate() {
  set +u
  eval "$(micromamba shell activate --shell bash --prefix "$conda")"
  set -u
}
activate
micromamba install --yes --quiet --prefix "$conda" -c conda-forge tesserocr
./quickstart --tesseract="$source" 2>missing && die "nothing was missing"
read -ra packages < <(sed -n 's/^ *conda install -c conda-forge //p' missing) || die "$(<missing)"
micromamba install --yes --quiet --prefix "$conda" -c conda-forge "${packages[@]}"
activate
./quickstart --tesseract="$source" >ours.txt
tesseract _build/sample.png - | cmp - ours.txt
test -s ours.txt
_build/prefix/bin/tesseract-opencl doctor _build/prefix/bin/tesseract
ldd _build/prefix/{bin/tesseract,lib/tesseract-opencl/tessocl.so} | grep "lept.* => $conda/"

doctor=(_build/prefix/bin/tesseract-opencl doctor python)
LD_LIBRARY_PATH=$PWD/_build/prefix/lib "${doctor[@]}" >advice && die "tesserocr now follows LD_LIBRARY_PATH"
grep LD_PRELOAD advice
LD_PRELOAD=$PWD/_build/prefix/lib/libtesseract.so "${doctor[@]}"
echo 'import tesserocr; print(tesserocr.file_to_text("_build/sample.png"), end="")' >script.py
TESSERACT_OPENCL_REPORT=report.json eval "$(documented docs/clients.md LD_PRELOAD)" | cmp - ours.txt
jq -e '.stages.network.native != "none"' report.json
