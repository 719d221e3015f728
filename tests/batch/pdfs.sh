# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# PDFs: scans, pages with text, and bad ones.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_program pdftoppm
python=${TEST_PYTHON:-/usr/bin/python3}
"$python" -c 'import importlib.util as u; exit(not u.find_spec("pikepdf"))' || skip "needs Python's pikepdf"

for file in grey.jpg:8 bilevel.tif:1; do
  "$TEST_TOOL" sample "${file%:*}" --depth "${file#*:}" --lines 2 --width 1001 --height 400 --dpi 200
done
mkdir "a&b"
"$python" "$TEST_SOURCE/tests/batch/make_pdfs.py" grey.jpg bilevel.tif "a&b"
head -c 3000 "a&b/mixed.pdf" >"a&b/cut.pdf"

check "a folder of PDFs, some bad" ends 1 "a&b" -o out --format txt,pdf,tsv,hocr --jobs 2
check "the good ones have outputs" has out {mixed,coarse,grumble}.{txt,pdf,tsv,hocr}
check "an encrypted one" says err "locked.pdf: the PDF is encrypted"
check "a cut one" says err "cut.pdf: the PDF cannot be read"
check "one that has lost an image" says err "hollow.pdf: the PDF is damaged"
check "one that is too large" says err "poster.pdf: page 1 is too large: 60000 by 60000"
check "a harmless fault is a warning" says err "grumble.pdf: warning: Syntax Error"
check "nothing temporary is left" leaves_nothing out

# rows PAGE FILE: without the page's number.
rows() { awk -F '\t' -v page="$1" '$2 == page { $2 = ""; print }' "$2"; }
size_of() { rows "$@" | awk '$1 == 1 { print $8 "x" $9 }'; }
text_of() { rows "$1" out/mixed.tsv | awk '$1 == 5 { print $11 }' | paste -sd ' '; }
# read_as PAGE IMAGE: to the last digit of each confidence, which needs the very same pixels.
read_as() {
  [[ -e $2.tsv ]] || OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$2" "$2" tsv 2>/dev/null
  [[ -n $(text_of "$1") ]] && diff <(rows 1 "$2.tsv") <(rows "$1" out/mixed.tsv)
}
check "all pages are counted" equal 8 "$(of "a&b/mixed.pdf" .pages)"
check "a JPEG scan reads as the JPEG does in stock" read_as 1 grey.jpg
check "a bilevel scan as its image does" read_as 2 bilevel.tif
check "a page of text is read at 300 dpi" equal "1200x150 Born digital words" "$(size_of 3 out/mixed.tsv) $(text_of 3)"
check "an old text layer is ignored" read_as 4 grey.jpg
check "visible text on a scan is read" equal "$(text_of 1) Visible stamp here" "$(text_of 5)"
check "a turned page is read as it shows" equal "$(text_of 1)" "$(text_of 6)"
check "so is one that shows upside down" test "$(text_of 1)" != "$(text_of 7)"
check "a coarse backdrop does not set the resolution" equal 3337x1334 "$(size_of 8 out/mixed.tsv)"
check "a coarse scan does" equal 1001x400 "$(size_of 1 out/coarse.tsv)"
check "hOCR names the PDF" equal 8 "$(grep -c 'image "a&amp;b/mixed.pdf"; bbox' out/mixed.hocr)"

sizes() { pdfinfo -l 7 "$1" | grep '^Page .* size'; }
check "the searchable PDF has the pages' sizes" diff <(sizes "a&b/mixed.pdf") <(sizes out/mixed.pdf)
check "and the text" grep -q "Born digital words" <(pdftotext -raw out/mixed.pdf -)
pdfimages -l 1 -j out/mixed.pdf kept
check "and the scan as it was" cmp -i 20 grey.jpg kept-000.jpg

cp "a&b/grumble.pdf" ./-v
check "a PDF with an option's name" ends 0 -o named -- -v
check "is read" cmp out/grumble.txt named/-v.txt
mkdir no-poppler
command=(env PATH="$scratch/no-poppler" "$TEST_TOOL" batch --tesseract "$TEST_PATCHED")
check "without Poppler, a PDF fails" ends 1 "a&b/mixed.pdf" grey.jpg -o bare
check "with what to install" says err "install poppler-utils"
check "and images are read" has bare grey.txt
