# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The commands in docs/, as printed. tests/packaging/docs.sh sees that none is forgotten.

. "$(dirname "$0")/lib.sh"
install_packages services docs
"$top/quickstart" --training >/dev/null
make_plain all install tests/support/draw_page
from_conda pytesseract
unpack_release source
cd source
unset TESSDATA_PREFIX
share_test_cache

# follow PAGE TEXT: in this shell, since later blocks build on earlier ones.
follow() {
  local block
  block=$(documented "$1" "$2")
  set -x
  eval "$block"
  { set +x; } 2>/dev/null
}

# Packagers and contributors.
follow docs/packaging.md DESTDIR
[[ -f staging/usr/lib64/tesseract-opencl/tessocl.so ]]
ln -s "$plain" _build
mkdir -p path/to
"$top/build-aux/unpack-tesseract" "$(tarball 5.5.0)" path/to/tesseract
follow docs/packaging.md path/to/patches
[[ -d path/to/tesseract/src/openclglue && -s path/to/patches/series ]]
(EDITOR="sed -i 1i//" && export EDITOR && follow docs/contributing.md 'quilt new')
grep -qx '+//' work/patches/host-NAME.patch
(cd "$top" && follow docs/contributing.md check-only)

# Users.
mkdir scans
for seed in 1 2 3; do
  "$plain/tests/support/draw_page" "scans/$seed.png" 32 6 "$seed"
done
cp scans/1.png page.png
/usr/bin/python3 -m img2pdf -o scan.pdf page.png
cp "$top/tests/clients/use_c_api.c" reader.c
/usr/bin/tesseract page.png stock
XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR TMPDIR=$XDG_RUNTIME_DIR XDG_CACHE_HOME=$PWD/cache
trap 'jobs -p | xargs -r kill; rm -rf "$XDG_RUNTIME_DIR"' EXIT

follow README.md 'bin/tesseract page.png' >printed.txt
cmp printed.txt stock.txt

# `quickstart` passes on a name with a space, standard input and options, and builds nothing again.
cp page.png 'a page.png' && touch before
/usr/bin/tesseract page.png - --psm 6 tsv >stock.tsv
"$top/quickstart" 'a page.png' --psm 6 tsv | cmp - stock.tsv
TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_REPORT=quickstart.json \
  "$top/quickstart" - out --psm 6 tsv <page.png
cmp out.tsv stock.tsv
jq -e '.stages.network | .device > 0 and .host == 0' quickstart.json
[[ -z $(find "$plain"/{opencl,tool,tesseract} -name '*.o' -newer before) ]]

follow docs/clients.md 'export PATH'
follow docs/configuration.md 'tesseract-opencl profile'
follow docs/reliability.md TESSERACT_OPENCL_LOG
follow docs/benchmarks.md 'bench --stock'
follow docs/threads.md pages.txt
LD_LIBRARY_PATH='' /usr/bin/tesseract pages.txt - | cmp - book.txt
follow docs/clients.md 'cc -o reader'
follow docs/clients.md 'tesseract-opencl doctor'
follow docs/batch.md 'batch scans'
cmp text/1.txt stock.txt

if [[ -f ${TEST_CORPUS-}/models/fra_best.traineddata ]]; then
  mkdir -p training/truth && cp page.png training && cp "$TEST_CORPUS/models/fra_best.traineddata" training/fra.traineddata
  (
    cd training
    for seed in {1..10}; do
      tesseract-opencl sample "truth/$seed.png" --lines 1 --seed "$seed" --text >"truth/$seed.gt.txt"
    done
    follow docs/training.md 'train truth'
    test -s page.txt
    follow README.md 'train truth'
    test -s new.traineddata
  )
fi

follow docs/server.md 'tesseract page.png page'
cmp page.txt stock.txt
until [[ -S $XDG_RUNTIME_DIR/tesseract-opencl.sock ]]; do kill -0 $! && sleep 1; done
kill $! && wait $!
# By itself it takes no CPU driver.
TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} follow docs/clients.md 'tesseract-opencl serve'
until [[ -S $XDG_RUNTIME_DIR/tesseract-opencl.sock ]]; do kill -0 $! && sleep 1; done
export TESSERACT_OPENCL_REPORT=$PWD/report.json
follow docs/clients.md 'ocrmypdf --plugin'
test -s scan.txt
# That package alone, since the others there are for another Python.
mkdir -p python
ln -sfn "$(find "$conda" -type d -path '*/site-packages/pytesseract' | sed -n 1p)" python/pytesseract
for block in "$(documented docs/clients.md image_to_string)" "$(documented docs/clients.md file_to_text)"; do
  PYTHONPATH=$PWD/python /usr/bin/python3 \
    -c "paths = ['page.png']"$'\n'"$block"$'\n'"assert texts[0].strip() == open('stock.txt').read().strip()"
done
jq -se 'map(.stages.network) | length >= 3 and all(.device > 0 and .host == 0)' report.json

documented docs/server.md 'systemctl --user' >one-server.sh
documented docs/server.md systemd-run >two-servers.sh
as_root env PATH="$PATH" bash "$top/tests/matrix/support/under_systemd.sh" "$plain/prefix"
