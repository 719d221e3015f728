# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Nothing of the user's is replaced.

. "$TEST_SOURCE/tests/batch/lib.sh"

other=$(page 1 1 2 png)
holds() { equal "$2" "$(<"$1")"; }

copies scans a.png b.png
echo typed >scans/b.txt && chmod a-w scans/b.txt
check "a file that batch did not write" ends 1 scans -o scans --format txt,tsv
check "is named" named scans/b.png "scans/b.txt was kept: batch has no record of writing it"
check "and the other outputs are written" has scans {a,b}.{png,txt,tsv}
check "--force does not touch it" ends 1 scans -o scans --force
check "so it is as it was" holds scans/b.txt typed
check "--overwrite" ends 0 scans -o scans --overwrite
check "replaces it" cmp scans/a.txt scans/b.txt
text=$(<scans/a.txt)

copies a 1.png && mkdir b && cp "$other" b/1.png
ends 0 a -o out
check "another input with the same name" ends 1 b -o out --force
check "does not get the first one's output" named b/1.png "out/1.txt was kept: it is the output of another input"
check "which is as it was" holds out/1.txt "$text"
cp "$other" a/1.png
check "a new scan at the same path" ends 0 a -o out
check "does" test "$(<out/1.txt)" != "$text"

# The correction keeps the size and the date.
cp -p out/1.txt written && tr a-y b-z <written >corrected && cp corrected out/1.txt && touch -r written out/1.txt
check "a correction that is not due" ends 0 "$scratch/a" -o out -l eng
check "stays unchanged" equal unchanged "$(jq -r .status json)"
touch a/1.png
check "one that is due" ends 1 a -o out
check "is named" named a/1.png "out/1.txt was kept: it has been edited; --force replaces it"
check "and kept" cmp corrected out/1.txt
check "until --force" ends 0 a -o out --force
check "replaces it" cmp written out/1.txt
: >out/1.txt
check "an emptied output" ends 0 a -o out
check "is written again" cmp written out/1.txt
echo "echo late >'$scratch/out/1.txt'" >hook
check "a correction made during the reading" ends 1 a -o out --psm 6
check "is kept" holds out/1.txt late
rm hook

mkdir linked && echo elsewhere >target && ln -s ../target linked/1.txt
check "a link in an output's place" ends 1 a -o linked
check "stays" test -L linked/1.txt
check "--overwrite replaces the link" ends 0 a -o linked --overwrite
check "and not what it leads to" holds target elsewhere

ends 0 a -o adopted --format txt,pdf
rm -r adopted/.tesseract-opencl
LC_ALL=C sed -i 's|/CreationDate (D:2|/CreationDate (D:1|' adopted/1.pdf && cp adopted/1.pdf dated.pdf
check "files with the right content are adopted" ends 0 a -o adopted --format txt,pdf
check "a PDF apart from its date" cmp dated.pdf adopted/1.pdf
check "and are then batch's own" ends 0 a -o adopted --format txt,pdf --dpi 200
mkdir originals && cp adopted/1.pdf originals/1.pdf
check "a PDF in the way that is no input" ends 1 a -o originals --format pdf
check "is kept" cmp adopted/1.pdf originals/1.pdf
check "--overwrite spares an input" ends 1 a -o out --overwrite --report a/1.png
check "which is as it was" cmp "$other" a/1.png

# Two names for one file, as on a file system that ignores case.
copies cases one/a.png && mkdir cases/two && cp "$other" cases/two/a.png
mkdir -p folded/one && ln -s one folded/two
check "outputs that turn out to be one file" ends 1 cases -o folded --overwrite
check "do not replace each other" says err "this run wrote it for another input"
copies letters A.png a.tif
mkdir -p ignoring/.tesseract-opencl && ln -s .tesseract-opencl ignoring/.TESSERACT-OPENCL
check "where case is ignored" ends 0 letters -o ignoring
check "such twins keep their extensions" has ignoring A.png.txt a.tif.txt .TESSERACT-OPENCL

# The first run finds only the TSV due, and is held until the second has replaced both.
ends 0 a -o both --format txt
echo "[[ \$* == *whitelist* ]] || { touch '$scratch/held'; until [[ -e '$scratch/go' ]]; do sleep 0.02; done; }" >hook
"${command[@]}" a -o both --format txt,tsv 2>first.err &
eventually test -e held
check "a second run at once, with other options" ends 0 a -o both --format txt,tsv -c tessedit_char_whitelist=aeiou
touch go
wait $!
check "lets the first one end" equal 0 $?
check "whose options all outputs then have" as_stock a/1.png both/1 txt tsv
