# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The three files of `quickstart --bundle`, as a new user gets them, on a minimal Debian 12 and 13.
# BUNDLE_SUITES may name others.

. "$(dirname "$0")/lib.sh"
((EUID == 0)) || skip "needs root"
install_packages chroots
unset MAKEFLAGS TESSDATA_PREFIX
(cd "$top" && bash -ec "$(documented docs/installing.md 'quickstart --bundle')")
make_plain tests/support/draw_page

rm -rf files && mkdir files
cp "$plain"/dist/* "$top/tests/matrix/support/use_bundles.sh" files
documented docs/installing.md 'tar -xf' >files/unpack
documented docs/installing.md '.whl' >files/install-wheel
documented docs/installing.md 'bundle_' >files/install-deb
documented docs/installing.md 'ln -s /opt' >files/make-default
documented docs/installing.md 'rm /usr/local' >files/undo-default

stock=$(stock_tesseract "$(<"$plain/tesseract/patched/VERSION")")
cd files
"$plain/tests/support/draw_page" page.png 8 6 1 table
"$plain/tests/support/draw_page" line.png 8 1 1
"$plain/tests/support/draw_page" plain.tif 8 2 2
tiffcp -c zstd plain.tif page.tif
export TESSDATA_PREFIX=/usr/share/tesseract-ocr/5/tessdata OMP_THREAD_LIMIT=1
"$stock" page.png stock --psm 1 tsv txt pdf 2>stock.messages
"$stock" page.png both -l eng+deu tsv 2>both.messages
"$stock" page.tif tiff tsv 2>tiff.messages
"$stock" line.png line tsv 2>line.messages
# A model in an archive needs libarchive.
mkdir packed parts
combine_tessdata -u "$TESSDATA_PREFIX/eng.traineddata" parts/eng. >/dev/null
tar -C parts -czf packed/eng.traineddata .
for seed in 1 2 3; do
  mkdir -p truth
  "$plain/prefix/bin/tesseract-opencl" sample "truth/$seed.png" --seed $seed --lines 1 --text >"truth/$seed.gt.txt"
done
cat >train <<'END'
"$1" train truth --net-spec '[1,24,0,1 Ct3,3,8 Mp2,3 Lfys12 Lfx20 O1c1]' --iterations 20 -o model/new.traineddata
END
bash train "$plain/prefix/bin/tesseract-opencl"
mv model/new.traineddata built.traineddata && rm -r model
cd ..

# OCRmyPDF is too large for the chroots.
rm -rf environment report.json && /usr/bin/python3 -m venv --system-site-packages environment
environment/bin/pip install --quiet --no-index files/*.whl
ocr=(environment/bin/python -m ocrmypdf --quiet --image-dpi 300 --output-type pdf files/page.png out.pdf)
PATH=${stock%/*}:$PATH "${ocr[@]}" --sidecar stock.txt
env -u TESSDATA_PREFIX TESSERACT_OPENCL_REPORT="$PWD/report.json" "${ocr[@]}" --sidecar ours.txt --plugin tesseract_opencl
cmp stock.txt ours.txt
[[ -s ours.txt && -s report.json ]]

for suite in ${BUNDLE_SUITES:-bookworm trixie}; do
  if [[ ! -d $suite ]]; then
    rm -rf "$suite.new"
    logged debootstrap.log debootstrap --variant=minbase "$suite" "$suite.new" "$(debian_mirror)"
    mv "$suite.new" "$suite"
  fi
  rm -rf trial && cp -a "$suite" trial && cp -r files trial
  unshare --mount --pid --fork --mount-proc="$PWD/trial/proc" \
    env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin chroot trial bash /files/use_bundles.sh
done
rm -rf trial
