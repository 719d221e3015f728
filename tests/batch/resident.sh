# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Our Tesseract stays for file after file, and each file is read as if alone.

. "$TEST_SOURCE/tests/batch/lib.sh"
touch resident

processes() { equal "$1" "$(wc -l <calls)"; }
formats=(txt pdf hocr alto tsv)
mkdir scans
cp "$(page 8 2 2 jpg)" scans/a.jpg && cp "$(page 32 3 2 png table)" scans/b.png && cp "$(page 8 1 4 pnm)" scans/d.pnm
tiff scans/c.tif 2
check "four files on one core" ends 0 scans -o out --jobs 1 --format txt,pdf,hocr,alto,tsv
check "take one process, behind a script" processes 1
for file in scans/*; do
  name=${file##*/}
  check "$name equals stock" as_stock "$file" "out/${name%.*}" "${formats[@]}"
done

echo "exec '$TEST_STOCK' \"\$@\"" >hook
check "another Tesseract" ends 0 scans -o stocks --jobs 1
check "gets a process for each file" processes 4
echo "cp \"\$1\" '$scratch/changed' && set -- '$scratch/changed' \"\${@:2}\"" >hook
check "so does ours" ends 0 scans -o wrapped --jobs 1
check "behind a script that changes the image" processes 4
echo "exec 3>&-" >hook
check "or that closes the pipe" ends 0 scans -o closed --jobs 1
check "with the same text" diff -r -x .tesseract-opencl stocks closed

# The first worker is killed once it has read a file.
copies many {10..40}.png
cat >hook <<END
if mkdir "$scratch/once" 2>/dev/null; then
  (until compgen -G "$scratch/killed/*.txt"; do sleep 0.005; done; kill -KILL \$\$) 3<&- &>/dev/null &
fi
END
check "a worker that is killed after a file" ends 0 many -o killed --jobs 1
check "is replaced, and costs nothing" processes 2
rm hook

if [[ -f $TEST_CORPUS/models/eng_combined.traineddata.xz ]]; then
  mkdir models legacy
  xz -dc "$TEST_CORPUS/models/eng_combined.traineddata.xz" >models/eng.traineddata
  tiff legacy/a.tif 2 && cp legacy/a.tif legacy/b.tif
  options=(--tessdata-dir models --oem 0 -c tessedit_create_tsv=1)
  check "the legacy engine, which learns from each page" ends 0 legacy -o legacy --jobs 1 "${options[@]}"
  check "equals stock" as_stock legacy/b.tif legacy/b "${options[@]}"
  check "and carries nothing from file to file" cmp legacy/a.tsv legacy/b.tsv
fi
