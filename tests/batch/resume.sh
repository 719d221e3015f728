# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The same command again does only what is missing, has failed or has changed.

. "$TEST_SOURCE/tests/batch/lib.sh"

copies scans a.png b.png
echo damaged >scans/c.png
again() { ends 0 scans -o out "$@"; }
# redoes "NAME..." ARGUMENT...
redoes() {
  local names
  read -ra names <<<"$1"
  again "${@:2}" && was_read "${names[@]}"
}

check "the first run" ends 1 scans -o out
confidence=$(of scans/a.png .confidence)
copies scans c.png
check "what has failed" redoes c.png
check "the JSON recalls the others" equal "unchanged 1 $confidence" \
  "$(of scans/a.png '"\(.status) \(.pages) \(.confidence)"')"
rm out/a.txt
cp "$(page 1 1 2 png)" scans/b.png
echo corrected >>out/c.txt
check "what is missing or has changed" redoes "a.png b.png"
check "a new format" redoes "a.png b.png c.png" --format txt,tsv
check "a correction by hand survives both" equal corrected "$(tail -n 1 out/c.txt)"
rm scans/{b,c}.png
check "nothing, also with fewer formats and other jobs" redoes "" --jobs 1
check "--force" redoes a.png --force
check "other options" redoes a.png --psm 6
check "the first options once more" redoes a.png
echo one >words
check "user's words" redoes a.png --user-words words
echo two >words
check "that have changed" redoes a.png --user-words words

journals=(out/.tesseract-opencl/journal-*)
printf '0123 torn' | tee -a "${journals[@]}" >/dev/null
head -c 500 "$small" >out/.tesseract-opencl/journal-damaged
check "damage to the journals spares their sound lines" redoes "" --user-words words
# As after a kill between an output's rename and its last line.
latest=$(grep -aH '^[0-9a-f]\{16\} ' "${journals[@]}" | sort -n -k 4 | tail -n 1)
sed -i '$d' "${latest%%:*}" && sed -i '$d' "${latest%%:*}"
check "an output that was only begun" redoes a.png --user-words words
echo "tesseract-opencl batch 2" >out/.tesseract-opencl/journal-future
check "a later release's journal is refused" ends 2 scans -o out
check "with the cause" says err "from a later release"

# Version 1, which every later release must read. The model and the page are stand-ins with fixed bytes.
mkdir -p old/.tesseract-opencl models fixed
echo model >models/eng.traineddata
echo page >fixed/a.png && touch -d @1700000000 fixed/a.png
echo text >old/a.txt
cat >old/.tesseract-opencl/journal-0 <<'END'
tesseract-opencl batch 1
f01e5cbbc09d4fc4 0000000000000000 5 0 7 9150
f01e5cbbc09d4fc4 607781d5c132689f 5 1 7 9150
END
sed -i "2i [[ \$1 != --list-langs ]] || exec echo 'Languages in \"models/\":'" spy
check "a journal of version 1 is understood" ends 0 fixed -o old
check "in full" equal "unchanged 7 91.5" "$(of fixed/a.png '"\(.status) \(.pages) \(.confidence)"')"
sed -i 2d spy

# Which shard a name is in must never change either.
copies archive {1..6}.png 6.tif
shares=()
for shard in 1 2 3; do
  "${command[@]}" archive -o shared --shard $shard/3 --json 2>/dev/null >"shard-$shard" &
done
wait
for shard in 1 2 3; do
  shares+=("$(jq -r '.input | ltrimstr("archive/")' "shard-$shard" | sort | xargs)")
done
check "three shards at once divide the files" equal "6.tif,2.png 3.png 5.png,1.png 4.png 6.png" "$(IFS=, && echo "${shares[*]}")"
check "and agree on the names" has shared {1..5}.txt 6.{png,tif}.txt
check "a later run of all" ends 0 ./archive/ -o shared
check "finds nothing to do" was_read
