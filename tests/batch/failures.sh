# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A bad file is named with its cause, and the others go on. A full disk stops the job.

. "$TEST_SOURCE/tests/batch/lib.sh"

copies scans good.png crash.png blocked.png z-good.png
: >scans/empty.png
echo scans/good.png >scans/list.tif
head -c 300 "$small" >scans/cut.png
ln -s nowhere scans/link.png
ln -s "$scratch/unmounted" scans/share
echo "no image" >$'scans/\e[2J\n\xff.png'
tiff whole.tif 3
head -c "$(($(wc -c <whole.tif) * 5 / 6))" whole.tif >scans/cut.tif
# Stock reports success for this and for the last one.
cp whole.tif scans/spoilt.tif
dd if=/dev/zero of=scans/spoilt.tif bs=1 seek=8 count=64 conv=notrunc status=none
{ echo "P4 40000 8" && head -c 40000 /dev/zero; } >scans/wide.pbm
mkdir -p out/blocked.txt
cat >hook <<'END'
case $1 in
  */crash.png) echo half >"$2.txt" && kill -SEGV $$ ;;
  hang.png) echo half >"$2.txt" && exec sleep 600 ;;
esac
END
ulimit -c 0

check "bad files give status 1" ends 1 scans -o out
check "a crash" named scans/crash.png "spy crashed (Segmentation fault)"
check "an empty file" named scans/empty.png "it is empty"
check "text is no list of images" named scans/list.tif "it is neither an image nor a PDF"
check "a cut PNG" grep -qE "cut.png: .*(libpng error|cannot be decoded)" err
check "a cut TIFF" named scans/cut.tif "page 3 is damaged: the TIFF is cut short"
check "a spoilt page of a TIFF" named scans/spoilt.tif "page 1 is damaged"
check "a dead link" named scans/link.png "No such file"
check "also one that may lead to a folder" named scans/share "No such file or directory (it is a link to $scratch/unmounted)"
check "an image that is too large" grep -q "wide.pbm: .*too large" err
check "a folder in an output's place" named scans/blocked.png "cannot write out/blocked.txt"
check "a name cannot steer the terminal" says err 'scans/\x1b[2J\x0a\xff.png: it is neither'
check "the good files are read, and only they have outputs" has out good.txt z-good.txt
check "the summary counts" says err "0 unchanged, 11 failed"
check "nothing temporary is left" leaves_nothing out

copies . hang.png
check "a file that outlasts --timeout" ends 1 hang.png -o late --timeout 0.3
check "is named" says err "hang.png: it outlasted the timeout of 0.3 s"
check "and has no output" has late
check "a listed file that is missing fails alone" ends 1 - -o listed <<<$'gone.png\nscans/good.png'
check "and the next is read" has listed scans/good.txt
rm hook

# on_small_disk FOLDER ARGUMENT...: the folder holds 64 KB while the command runs, and is then
# copied to ./kept.
on_small_disk() {
  # shellcheck disable=SC2016 # The inner shell expands it.
  unshare --map-root-user --mount bash -c \
    'mount -t tmpfs -o size=64k small "$0" && "$@"; status=$?; cp -a "$0" kept; exit $status' \
    "$1" "${command[@]}" "${@:2}" 2>err
}

mkdir small
if unshare --map-root-user --mount mount -t tmpfs small small 2>/dev/null; then
  copies many {01..30}.png
  : >calls
  on_small_disk small many -o small --jobs 1 --format txt,hocr
  check "a full disk gives status 1" equal 1 $?
  check "and says so once" equal 1 "$(grep -c 'the disk is full: cannot write small/' err)"
  check "the job stops" test "$(wc -l <calls)" -lt 20
  check "what was written is whole" equal "$(md5sum <out/good.txt)" \
    "$(for file in kept/*.txt; do md5sum <"$file"; done | sort -u)"
  check "in every format" equal "" "$(grep -L '</html>' kept/*.hocr)"

  mkdir -p mounted/box
  copies tree box/a.png
  rm -r kept
  check "a folder of the output tree may be on another disk" on_small_disk mounted/box tree -o mounted
  check "and gets its output" has kept a.txt
fi
