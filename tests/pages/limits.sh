# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Under a limit with which stock does a job, so do we.

# shellcheck source=tests/pages/lib.sh
. "$TEST_SOURCE/tests/pages/lib.sh"
need TEST_TOOL
need_program prlimit
unset TESSERACT_OPENCL_DEVICE

"$TEST_TOOL" sample colour.tif --pages 5 --depth 32 --width 2480 --height 3508 --lines 2
mapfile -t many < <(for seed in {1..60}; do small $((seed % 5)); done)
list many "${many[@]}"

# under DOCUMENT COMMAND...: both programs are started by the command.
under() {
  OMP_THREAD_LIMIT=1 capture stock "${@:2}" "$TEST_STOCK" "$scratch/$1" out tsv
  capture patched "${@:2}" "$TEST_PATCHED" "$scratch/$1" out tsv
  equal 0 "$(<stock/status)" && same_results
}

TESSERACT_THREADS=2 check "350 MB of addresses" under colour.tif prlimit --as=358400000
TESSERACT_THREADS=16 check "1 GB of addresses" under colour.tif prlimit --as=1000000000
TESSERACT_OPENCL_DEVICE=1 check "and a named device" under colour.tif prlimit --as=600000000
TESSERACT_THREADS=16 check "300 MB of data" under colour.tif prlimit --data=300000000
TESSERACT_THREADS=48 check "14 descriptors" under many prlimit --nofile=14
TESSERACT_OPENCL_DEVICE=1 check "and a named device" under many prlimit --nofile=8

generous_limits() (
  ulimit -v 64000000 -n 64 && in_parallel "$scratch/many" out tsv
)
check "generous limits keep the threads" generous_limits

# The limit counts a user's threads, and does not hold for root.
few_threads() {
  local as_nobody=("${other_user[@]}" prlimit "--nproc=$1")
  chmod a+rx "$scratch"
  install -d -m 777 "home$1"
  cp "$(small 1)" small.png
  list own "$scratch/small.png" "$scratch/small.png" "$scratch/small.png"
  (umask 0 && XDG_CACHE_HOME=$scratch/home$1 POCL_CACHE_DIR=$scratch/home$1 under own "${as_nobody[@]}")
}
other_user=(setpriv --reuid=61234 --regid=61234 --clear-groups)
if "${other_user[@]}" "$TEST_PATCHED" --version >/dev/null 2>&1; then
  for count in 1 4 6; do
    TESSERACT_OPENCL_DEVICE=1 check "$count threads in all" few_threads $count
  done
else
  echo "skipped: needs root, and a build that other users can read"
fi

# without_streams REDIRECTIONS ARGUMENT...: stock's output file takes a closed stream's place, and its text.
without_streams() {
  local side
  for side in STOCK PATCHED; do
    local -n program=TEST_$side
    OMP_THREAD_LIMIT=1 capture "${side,,}" bash -c "exec \"\$@\" $1" - "$program" "${@:2}"
  done
  same_results
}
for streams in '2>&-' '>&- 2>&-' '<&- >&- 2>&-'; do
  TESSERACT_OPENCL_DEVICE=1 check "with $streams" without_streams "$streams" "$scratch/colour.tif" out
done

# A group below this test's own, as a container would have.
own_group=$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
if [[ -n $own_group ]]; then
  group=/sys/fs/cgroup/memory$own_group/test-$$ limit=memory.limit_in_bytes
else
  group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)/test-$$ limit=memory.max
fi
clean_up() { rmdir "$group" 2>/dev/null; }

# contained DOCUMENT: with twice the memory that stock needs.
contained() {
  /usr/bin/time -o peak -f %M env OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$1" out tsv 2>/dev/null
  echo $((2 * 1024 * $(<peak))) >"$group/$limit"
  # shellcheck disable=SC2016 # The inner shell expands it.
  TESSERACT_THREADS=64 under "$1" sh -c 'echo $$ >"$0" && exec "$@"' "$group/cgroup.procs"
}
if [[ -x /usr/bin/time ]] && mkdir "$group" 2>/dev/null && [[ -w $group/$limit ]]; then
  check "a container, with large pages" contained colour.tif
  check "with many pages" contained many
  "$TEST_TOOL" sample lines.png --lines 70 --width 3000
  check "with many lines" contained lines.png
else
  echo "skipped: needs root, and a control group for memory"
fi
