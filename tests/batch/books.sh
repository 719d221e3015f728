# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# --book joins each folder's images.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_qpdf
need_program pdftotext
touch resident

mkdir -p shelf/diary
pages=(shelf/diary/{1,1-back,2,Page9,page10}.png)
for index in "${!pages[@]}"; do
  cp "$(page 8 1 $((index + 1)) png)" "${pages[index]}"
done
copies shelf cover.png torn/1.png
head -c 300 "$small" >shelf/torn/2.png
options=(--book --format "txt,hocr,tsv,box,alto,pdf" -c page_separator=NEXT)
check "a shelf with a damaged book" ends 1 shelf -o out "${options[@]}" --jobs 2
check "names the book and its page" named shelf/torn "shelf/torn/2.png: page 1"
check "and writes only the others" has out {diary,shelf}.{txt,hocr,tsv,box,xml,pdf}
printf '%s\n' "${pages[@]}" >list
check "a book is what stock gives for its pages in natural order" \
  as_stock list out/diary -c page_separator=NEXT txt hocr tsv makebox
check "ALTO's IDs are unique" equal "" "$(grep -o ' ID="[^"]*"' out/diary.xml | sort | uniq -d)"
check "its PDF has the pages in order" equal "$(sed 's/NEXT//' out/diary.txt | words)" "$(pdftotext -raw out/diary.pdf - | words)"
check "with their pictures" equal 5 "$(pdfimages -list out/diary.pdf | grep -c ' image ')"
check "one core" ends 1 shelf -o one "${options[@]}" --jobs 1
check "gives the same bytes" diff -r -x .tesseract-opencl -x shelf.pdf out one

rm shelf/torn/2.png
check "a second run" ends 0 shelf -o out "${options[@]}"
check "reads only the mended book" says err "2 unchanged"
copies shelf diary/3.png && echo corrected >>out/diary.txt
check "a new page makes a book due" ends 1 shelf -o out "${options[@]}"
check "and a correction is kept" named shelf/diary "out/diary.txt was kept: it has been edited"

for shard in 1 2 3; do
  "${command[@]}" shelf -o shards --book --shard $shard/3 --json 2>/dev/null
done >json
check "shards keep books together" equal "shelf/diary:6 shelf/torn:1 shelf:1" "$(jq -r '"\(.input):\(.pages)"' json | LC_ALL=C sort | xargs)"
