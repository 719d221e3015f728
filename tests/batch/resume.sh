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
check "--reread" redoes a.png --reread
check "other spellings of the same" redoes "" -l eng --psm 03 --oem 3 -c tessedit_do_invert=1 --config tsv
check "also of the path" ends 0 "$scratch/./scans/" -o out --format txt,tsv
check "are no change" was_read
echo "tessedit_char_blacklist e" >no-e
check "a parameter" redoes a.png -c tessedit_char_blacklist=e -c user_defined_dpi=200
check "is the same in a config file" redoes "" --config no-e --dpi 200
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
latest=$(grep -aH '^[0-9a-f]\{16\} ' "${journals[@]}" | sort -n -k 6 | tail -n 1)
sed -i '$d' "${latest%%:*}" && sed -i '$d' "${latest%%:*}"
check "an output that was only begun" redoes a.png --user-words words
echo "tesseract-opencl batch 3" >out/.tesseract-opencl/journal-future
check "a later release's journal is refused" ends 2 scans -o out
check "with the cause" says err "from a later release"

# Version 1, which every later release must read. Release 1.1.0 wrote these lines. The model is a
# stand-in with fixed bytes, and so is the page.
mkdir -p old/.tesseract-opencl models fixed
echo model >models/eng.traineddata
{ echo "P4 64 64" && head -c 512 /dev/zero; } | tee fixed/{a,b,c}.pbm >/dev/null
touch -d @1700000000 fixed/*
cat >old/.tesseract-opencl/journal-0 <<'END'
tesseract-opencl batch 1
f01e5cbbc09d4fc4 0000000000000000 0 0 1 -1
f01e5cbbc09d4fc4 dc86a16726386ca5 0 1 1 -1
3c697ec236bbf61f 0000000000000000 0 0 1 -1
3c697ec236bbf61f 56c0b5e4a6cdecf5 0 1 1 -1
d6d50f267ed1aabb 0000000000000000 0 0 1 -1
d6d50f267ed1aabb f82f47a8f8abf0e3 0 1 1 -1
END
: >old/a.txt
echo corrected | tee old/b.txt >old/c.txt
sed -i "2i [[ \$1 != --list-langs ]] || exec echo 'Languages in \"models/\":'" spy
check "a journal of version 1 is understood" ends 0 fixed -o old
check "in full" equal "unchanged 1 null" "$(of fixed/a.pbm '"\(.status) \(.pages) \(.by_page)"')"
check "under other spellings too" ends 0 "$scratch/fixed" -o old -l eng
check "so nothing is read" was_read
check "a fresh reading" ends 1 fixed -o old --reread
check "keeps what may have been edited" named fixed/b.pbm "old/b.txt was kept: release 1.1.0 wrote it"
check "and adopts what equals it" ends 0 fixed/a.pbm -o old --psm 6
touch fixed/c.pbm
check "--force replaces them" ends 1 fixed -o old --force --psm 6
check "where the input is known to be the same" equal corrected "$(cat old/[bc].txt)"
check "and names the others" named fixed/c.pbm "old/c.txt was kept: release 1.1.0 wrote it, perhaps from another"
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
