# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Where pages depend on each other, or must not be read early, they stay on the caller's thread.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"

# The first page is long enough for another thread to start, if one were made.
list list "$(page 1 5 1 png)" "$(small 2)" "$(small 3)"

check "this list can run in parallel" in_parallel "$scratch/list" -
TESSERACT_THREADS=1 check "one thread" in_order "$scratch/list" -
TESSERACT_THREADS='' OMP_THREAD_LIMIT=1 check "OMP_THREAD_LIMIT=1" in_order "$scratch/list" -
check "the legacy engine" in_order "$scratch/list" - -l osd --oem 0 --psm 6 tsv
check "equation detection" in_order "$scratch/list" - -c textord_equation_detect=1
check "debug messages" in_order "$scratch/list" - -c paragraph_debug_level=1
check "debug images" in_order "$scratch/list" out get.images
check "training" in_order "$scratch/list" out lstm.train
check "one page of a list" in_order "$scratch/list" - -c tessedit_page_number=1
input=list check "a streamed list" in_order - - -c stream_filelist=1

words_from_a_pipe() {
  stock "$scratch/list" - --user-words <(echo word) tsv
  patched "$scratch/list" - --user-words <(echo word) tsv
  same_results && used_no_other_thread
}
check "the user's words from a pipe" words_from_a_pipe

# Nobody writes to the pipe, so a thread that opened it would never end.
pipe_after_a_bad_page() {
  mkfifo pipe
  { echo 'P4 32768 8'; head -c 32768 /dev/zero; } >wide.pbm
  list with-pipe "$(small 1)" "$(small 2)" "$scratch/wide.pbm" "$scratch/pipe"
  TESSERACT_THREADS=4 in_parallel "$scratch/with-pipe" -
}
check "a listed pipe is not opened early" pipe_after_a_bad_page

# changed_late COMMAND: it changes the last file after that was read ahead, but before its turn.
changed_late() {
  local side
  cp "$(small 1)" slow.png
  list late "$scratch/slow.png" "$(small 2)" "$scratch/late.png"
  for side in stock patched; do
    cp "$(small 3)" late.png
    PROBE_OVERTAKE=3 PROBE_RUN="cd '$scratch' && $1" "$side" "$scratch/late" out tsv pdf
  done
  same_results && used_other_threads
}
check "a file that is overwritten before its turn" changed_late "cp '$(small 4)' late.png"
check "one that is replaced" changed_late "cp '$(small 4)' new.png && mv new.png late.png"
check "one that is removed" changed_late "rm late.png"

# The page after it shows that it has been passed.
completed_late() {
  local side
  list late "$scratch/slow.png" "$scratch/late.png" "$(small 2)"
  for side in stock patched; do
    : >late.png
    PROBE_OVERTAKE=2 PROBE_RUN="cp '$(small 4)' '$scratch/late.png'" "$side" "$scratch/late" out tsv
  done
  same_results && status_is 0 && used_other_threads
}
check "one that is completed" completed_late
