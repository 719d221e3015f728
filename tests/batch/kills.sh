# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Signals, and kills at random moments. TEST_SEED repeats the moments of an earlier run.

. "$TEST_SOURCE/tests/batch/lib.sh"
[[ -r /proc/self/environ ]] || skip "needs /proc"

# Every process of a job inherits it, and nothing else has it.
mark=BATCH_OF=$scratch
none_is_left() { ! grep -qsxzF "$mark" /proc/[0-9]*/environ; }
# Workers that are not ended would sleep far longer than this waits.
all_end() {
  for _ in {1..600}; do
    none_is_left && return
    sleep 0.05
  done
  return 1
}
begin() {
  : >calls
  env "$mark" "${command[@]}" "$@" 2>err &
  job=$!
}
end_by() {
  kill "-$1" "$job"
  wait "$job"
} 2>/dev/null

copies stuck a.png b.png c.png
# A worker with a child of its own, both deaf to SIGTERM.
cat >hook <<END
trap '' TERM
echo half >"\$2.txt"
sleep 600 &
echo >>"$scratch/asleep"
wait
END
both_asleep() { [[ $(wc -l <asleep) == 2 ]]; }
for signal in INT TERM KILL; do
  : >asleep
  begin stuck -o out --jobs 2
  eventually both_asleep
  end_by "$signal"
  check "SIG$signal ends the command as a shell expects" equal $? $((128 + $(kill -l "$signal")))
  check "and its workers" all_end
  check "no output appears" has out
  [[ $signal == KILL ]] || check "it says what is left" says err "stopped with 3 to go"
  check "the temporary folder goes" eventually rmdir "$TMPDIR"
  mkdir "$TMPDIR"
  [[ $signal == KILL ]] || check "and tidies up" leaves_nothing out
done
rm hook
check "the run after the kill" ends 0 stuck -o out
check "tidies up for it" leaves_nothing out

# A page that is decoded for Tesseract, and a kill that leaves no process to tidy up.
tiff turned.tif 1
if tiffset -s 283 150 turned.tif; then
  echo "echo >>'$scratch/asleep'; exec sleep 600" >hook && : >asleep
  begin turned.tif -o turned
  eventually test -s asleep
  mapfile -t family < <(grep -lsxzF "$mark" /proc/[0-9]*/environ | cut -d / -f 3)
  kill -STOP "${family[@]}" && kill -KILL "${family[@]}"
  wait "$job" 2>/dev/null
  check "no image stays when every process is killed" equal "" "$(find "$TMPDIR" -type f -size +0 ! -name blank.tif ! -name report)"
  rm hook
  others=$(find "$TMPDIR" | sort)
  ends 0 turned.tif -o turned
  check "another run's folder, which may be another host's, is left alone" equal "$others" "$(find "$TMPDIR" | sort)"
  rm -r "${TMPDIR:?}"/*
fi

# killed_at CALLS: kills a run at each use of those system calls by its main thread in turn, and runs
# it again.
killed_at() {
  local use=0 status=137
  while ((status == 137)); do
    rm -rf traced
    { env "$mark" strace -o /dev/null -e "inject=$1:signal=KILL:when=$((++use))" \
      "${command[@]}" stuck/a.png -o traced; } 2>/dev/null
    status=$?
    all_end && equal "" "$(find "$TMPDIR" -mindepth 1 -print -delete)" &&
      ends 0 stuck/a.png -o traced && leaves_nothing traced || return
  done
  equal 0 "$status" && ((use > 1))
}
if strace -o /dev/null true 2>/dev/null; then
  check "nothing stays after a kill while a process is started" killed_at socketpair
  check "or while the command waits for one to end" killed_at wait4
  check "or while it makes a folder" killed_at '?mkdir,mkdirat'
  check "or removes a file" killed_at '?unlink,unlinkat'
fi

touch resident
copies scans {1..3}.png box/{1,2}.png box/1.tif
tiff scans/book.tif 4
echo damaged >scans/damaged.png
arguments=(scans --format "txt,hocr,pdf" -o scans)
cp -a scans fresh
ends 1 "${arguments[@]}"
mv scans whole

# Whether each file that has its name is as in an undisturbed run.
all_whole() {
  local file
  while read -r file; do
    cmp <(undated "whole/$file") <(undated "scans/$file") || return
  done < <(find scans -name .tesseract-opencl -prune -o -type f -printf '%P\n')
}

seed=${TEST_SEED:-$RANDOM}
echo "TEST_SEED=$seed"
RANDOM=$seed
rounds=1
slow && rounds=40
for ((round = 1; round <= rounds; ++round)); do
  rm -rf scans && cp -a fresh scans
  for signal in KILL TERM KILL KILL; do
    begin "${arguments[@]}"
    # Once it is at work, whatever the machine's speed.
    at_work() { [[ -s calls ]] || ! kill -0 "$job" 2>/dev/null; }
    ((RANDOM % 4 == 0)) || eventually at_work
    sleep "0.$(printf %03d $((RANDOM % 120)))"
    end_by "$signal"
    check "round $round: after SIG$signal each output is whole" all_whole
  done
  check "the workers are gone" all_end
  check "the same command ends the job" ends 1 "${arguments[@]}"
  mapfile -t files < <(find whole -name .tesseract-opencl -prune -o -type f -printf '%P\n')
  check "with every output and no other" has scans "${files[@]}"
  check "each of them whole" all_whole
  check "and nothing temporary" leaves_nothing scans
done
