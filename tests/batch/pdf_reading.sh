# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A PDF is read as a viewer shows it, and fails if a part is lost. A name's prefix says what is
# expected; make_pdfs.py has the list.

. "$TEST_SOURCE/tests/batch/pdf_lib.sh"

check "a folder of PDFs, some bad" ends 1 "a&b" -o out --format txt,pdf,tsv,hocr,alto,box
for file in "a&b"/*; do
  name=${file##*/} && base=out/${name%.*}
  case $name in
    jpeg-*) check "$name reads as its JPEG does in stock" read_as grey.jpg "$base.tsv" ;;
    bilevel-*) check "$name reads as its image does in stock" read_as bilevel.tif "$base.tsv" ;;
    scan-*) check "$name has the scan's words" equal "$scanned" "$(words <"$base.txt")" ;;
    typed-*) check "$name has its own text, exactly" equal "$typed 100" "$(words <"$base.txt") $(of "$file" .confidence)" ;;
    drawn-*) check "$name is read from its picture" equal "$plain" "$(words <"$base.txt")" ;;
    both-*) check "$name has the scan's words and its own" equal "$scanned $typed" "$(words <"$base.txt")" ;;
    hiding-*)
      check "$name shows a word" grep -q Open "$base.txt"
      check "and hides the other in every output" equal "" "$(grep -il secr "$base".{txt,tsv,hocr,xml})"
      ;;
    broken*) check "$name fails at its page" named "$file" "page ${name:6:1} " ;;
  esac
done
check "one that needs a password" named "a&b/locked.pdf" "the PDF is encrypted"
check "a cut one" equal failed "$(of "a&b/cut.pdf" .status)"
check "one of too many pages" named "a&b/endless.pdf" "it has too many pages"
check "a harmless fault is a warning" says err "typed-grumble.pdf: warning: Syntax Error"
check "hOCR and ALTO are well-formed" "$python" -c 'import sys, xml.dom.minidom as dom; list(map(dom.parse, sys.argv[1:]))' out/*.{hocr,xml}
check "and name the PDF" equal 9 "$(grep -c 'image "a&amp;b/long.pdf"; bbox' out/long.hocr)"
check "every format has typed text" equal "4 ${typed// /}" \
  "$(grep -l xq7Zk out/typed-plain.{txt,tsv,hocr,xml} | wc -l) $(cut -d ' ' -f 1 out/typed-plain.box | tr -d '\n')"
check "pages keep their order" equal "$(echo Page\ {1..9})" "$(words <out/long.txt)"
check "text from right to left is in reading order" equal "אבג דה" "$(words <out/hebrew.txt)"
check "nothing temporary is left" leaves_nothing out

check "--ocr-all" ends 0 "a&b/typed-plain.pdf" -o all --ocr-all --format txt,pdf
check "reads the picture" jq -e '.confidence < 100' json
check "and does not double the text" equal 1 "$(pdftotext -raw all/typed-plain.pdf - | grep -c harbour)"

sed "s|$TEST_PATCHED|$TEST_STOCK|" spy >stock-spy && chmod +x stock-spy
command=("$TEST_TOOL" batch --tesseract "$scratch/stock-spy")
check "another Tesseract" ends 0 "a&b/long.pdf" -o stocks --format txt,tsv,hocr,alto,box
check "takes one process for the file" equal 1 "$(wc -l <calls)"
check "and gives the same" cmp <(cat out/long.{txt,tsv,box,xml}) <(cat stocks/long.{txt,tsv,box,xml})

cp "a&b/typed-plain.pdf" ./-v
check "a PDF with an option's name" ends 0 -o named -- -v
check "is read" cmp out/typed-plain.txt named/-v.txt
mkdir bare
command=(env PATH="$scratch/bare" "$TEST_TOOL" batch --tesseract "$TEST_PATCHED")
check "without Poppler, a drawn page fails" ends 1 "a&b"/{typed-plain,jpeg-plain,bilevel-fax,bilevel-flate}.pdf -o bare
check "with what to install" says err "install poppler-utils"
check "and bare scans are read without it" has bare {jpeg-plain,bilevel-fax,bilevel-flate}.txt
