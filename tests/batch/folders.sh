# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A messy folder: which files are read, what their outputs are called, and that they equal stock.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_program "$python"

odd=$'-c "new\nline" \e[1m <&> \xff'
mkdir -p scans/{box/.git,empty}
cp "$(page 8 2 2 jpg)" "scans/box/Photo é.JPG"
cp "$(page 1 2 3 png)" "scans/$odd.png"
tiff scans/box/book.tif 3
copies scans twin.png twin.TIF .hidden.png box/.git/object.png
# Stock would take these for lists.
echo scans/twin.png | tee scans/notes.txt >scans/Thumbs.db
mkfifo scans/pipe.png
ln -s .. scans/box/loop
ln -s .. scans/up
copies neighbour a.png

formats=(txt pdf hocr alto tsv)
check "a messy folder is read" ends 0 scans -o scans/text --format txt,PDF,hocr,alto,tsv
expected=()
for base in "box/Photo é" "$odd" box/book twin.png twin.TIF; do
  expected+=("$base".{txt,pdf,hocr,xml,tsv})
done
check "the outputs mirror it, and twins keep their extensions" has scans/text "${expected[@]}"
check "other files are counted" says err "5 files read (7 pages in"
check "and passed over" says err "0 failed, 5 passed over"
check "a JPEG equals stock" as_stock "scans/box/Photo é.JPG" "scans/text/box/Photo é" "${formats[@]}"
check "a TIFF of three pages does" as_stock scans/box/book.tif scans/text/box/book "${formats[@]}"
check "a file with an odd name does" as_stock "scans/$odd.png" "scans/text/$odd" txt pdf tsv
for extension in hocr xml; do
  check "and its $extension is well-formed, with that name" "$python" -c '
import sys, xml.dom.minidom as dom
assert " \ufffd[1m &lt;&amp;&gt; \ufffd.png" in dom.parse(sys.argv[1]).toxml()' "scans/text/$odd.$extension"
done
check "nothing temporary is left" leaves_nothing scans/text

mean=$(awk -F '\t' '$1 == 5 { sum += $11; ++n } END { print sum / n }' scans/text/box/book.tsv)
check "the JSON has pages, time and confidence" equal "read 3 true true null" "$(of scans/box/book.tif \
  "\"\\(.status) \\(.pages) \\(.seconds > 0) \\(.confidence - $mean | fabs < 0.01) \\(.error)\"")"
check "and a name's bytes, if they are no UTF-8" \
  equal "$(printf %s "scans/$odd.png" | od -An -v -tx1 | tr -d ' \n')" "$(jq -r '.input_hex // empty' json)"
check "the outputs inside the folder are no inputs" ends 0 scans -o scans/text --format pdf
check "so nothing is read again" was_read

for from in {1..12}; do
  copies mesh "$from/a.png"
  for to in {1..12}; do ln -s "../$to" "mesh/$from/$to"; done
done
ln -s ../neighbour mesh/0
check "folders that link to each other" ends 0 mesh -o mesh-text --timeout 60
check "are read once, under their own names" has mesh-text {0..12}/a.txt

copies one a.png && copies two a.png
check "several folders, a file, and one of each twice" ends 0 one two/ ./one/a.png one one/a.png -o several
check "each folder gets its name" has several one/a.txt two/a.txt a.txt

copies here a.png b.txt/c.png b.png
cp "$small" here/d.pdf
before=$(md5sum here/d.pdf)
check "the input folder is the output folder" ends 0 here -o here --format txt,pdf
check "a second time" ends 0 here -o here --format txt,pdf --force
check "no output takes the place of an input or a folder" \
  has here a.{png,txt,pdf} b.png b.png.{txt,pdf} b.txt/c.{png,txt,pdf} d.pdf d.pdf.{txt,pdf}
check "the input is as it was" equal "$before" "$(md5sum here/d.pdf)"

# Names that Tesseract would take for standard input or an option.
copies . stdin -l
check "odd names are files" ends 0 -o names -- stdin -l
check "with their text" cmp names/stdin.txt names/-l.txt
check "which is not empty" cmp names/stdin.txt several/a.txt

copies listed "a b.png" c.png "d.png "
listed=("listed/a b.txt" listed/c.txt)
printf '\xef\xbb\xbf"listed/a b.png"  \r\n\r\n \t\r\n'"'./listed/c.png'"'\r\nlisted/c.png ' >list
check "a list as people save it" ends 0 --files-from list -o from
check "gives outputs at the listed paths" has from "${listed[@]}"
check "so does UTF-16 on standard input" ends 0 --files-from - -o from < <(iconv -f UTF-8 -t UTF-16LE list)
check "with the same inputs" says err "0 files read, 2 unchanged, 0 failed"
check "--null takes paths as they are" ends 0 --null - -o null < <(printf '%s\0' "../${scratch##*/}/listed/d.png ")
check "and none leads out of the output folder" has null "${scratch##*/}/listed/d.txt"

mkdir formats
for extension in bmp gif jp2 pnm webp; do
  cp "$(page 8 1 4 "$extension")" "formats/$extension.${extension^^}"
done
check "Leptonica's other formats" ends 0 formats -o formats
check "are all read" equal 5 "$(grep -l '[a-z][a-z]' formats/*.txt | wc -l)"

echo "tessedit_char_blacklist e" >no-e.config
echo quux >words
printf '%s\n' '\d\d' >patterns
options=(--psm 6 --dpi 200 --oem 1 -l eng --user-words words --user-patterns patterns -c page_separator=END)
check "Tesseract's options" ends 0 scans/box/book.tif -o options "${options[@]}" --config no-e.config --config hocr
check "act as in stock" as_stock scans/box/book.tif options/book "${options[@]}" no-e.config hocr txt

if slow; then
  cp "$(page 1 12 1 png)" upright.png
  check "--psm 0" ends 0 upright.png -o osd --psm 0
  check "writes what stock does" as_stock upright.png osd/upright --psm 0
fi
