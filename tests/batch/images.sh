# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# An ordinary image gives what a clean one gives, and a damaged one fails. A name's prefix says what
# is expected; make_images.py has the list.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_python
need_qpdf
for program in vips tiffcp pdfinfo; do need_program $program; done
touch resident

"$TEST_TOOL" sample clean.png --depth 8 --lines 3 --width 1200 --dpi 300
mkdir in
"$python" "$TEST_SOURCE/tests/batch/make_images.py" clean.png in
ends 0 clean.png -o out --format txt,pdf
text=$(words <out/clean.txt)
size_of() { pdfinfo "$1" | awk '/^Page size/ { printf "%.0f %.0f", $3 / 4, $5 / 4 }'; }

check "a folder of such files" ends 1 in -o out --format txt,pdf,tsv
for file in in/*; do
  name=${file##*/} && base=out/${name%.*}
  case $name in
    plain-*) check "$name equals stock" as_stock "$file" "$base" txt pdf tsv ;;&
    plain-* | same-* | unsized-*) check "$name has the words" equal "$text" "$(words <"$base.txt")" ;;&
    same-* | coarse-*) check "$name has the size" equal "$(size_of out/clean.pdf)" "$(size_of "$base.pdf")" ;;&
    coarse-*) check "$name has nearly the words" test "$(comm -3 <(tr ' ' '\n' <<<"$text" | sort) <(words <"$base.txt" | tr ' ' '\n' | sort) | wc -l)" -le 4 ;;
    twice-*) check "$name has both pages" equal "$text $text $text $text" "$({ cat "$base.txt" && pdftotext -raw "$base.pdf" -; } | words)" ;;
    broken*) check "$name fails at its page" named "$file" "page ${name:6:1} " ;;
    huge-*) check "$name is refused" named "$file" "page 1 is too large" ;;
  esac
done
check "the JSON has the turns" equal "90 180 270 0 180" "$(for name in same-turn{90,180,270}.png twice-turned.tif; do of "in/$name" '.by_page[].turn'; done | xargs)"
check "a JPEG that lacks only its resolution is not compressed again" \
  grep -qF "$(tail -c 300 in/same-dpi-in-exif.jpg | od -An -v -tx1 | tr -d '\n')" <(od -An -v -tx1 out/same-dpi-in-exif.pdf | tr -d '\n')
check "nothing temporary is left" leaves_nothing out

rm resident
check "a good page" ends 0 clean.png -o once
check "is read only once" was_read clean.png
check "--no-rotate" ends 0 in/same-turn180.png -o unturned --no-rotate
check "gives what stock does" as_stock in/same-turn180.png unturned/same-turn180 txt
check "a single block on its side" ends 0 in/same-turn90.png -o block --psm 6
check "is turned too" equal "$text" "$(words <block/same-turn90.txt)"

mkdir bare
command=(env PATH="$scratch/bare" "$TEST_TOOL" batch --tesseract "$TEST_PATCHED")
check "without vips" ends 1 in/same-tiled.tif in/same-exif6.jpg -o bare
check "a file that needs it says what to install" named in/same-tiled.tif "it needs the program vips; on Debian, install libvips-tools"
check "and others are read" has bare same-exif6.txt
