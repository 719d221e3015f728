# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the shell tests share. A test starts with
#
#   . "$TEST_SOURCE/tests/support/lib.sh"
#
# and then runs in an empty directory, $scratch. It fails if any `check` does. tests/env.sh.in
# describes the TEST_ variables.

set -u -o pipefail

mkdir -p "$TEST_CACHE"/{pocl,pages,stock}
export XDG_CACHE_HOME=$TEST_CACHE POCL_CACHE_DIR=$TEST_CACHE/pocl
unset "${!TESSERACT_@}" OMP_THREAD_LIMIT
export TESSERACT_OPENCL_MODULE=$TEST_MODULE

scratch=$(mktemp -d)
cd "$scratch" || exit 99
failures=0

# A test that has more to undo, such as a server, defines its own.
clean_up() { :; }

end_test() {
  local status=$?
  clean_up
  cd / && chmod -R u+rwX "$scratch" && rm -rf "$scratch"
  exit $((failures > 0 ? 1 : status))
}
trap end_test EXIT

skip() {
  echo "skipped: $*"
  exit 77
}

# need VARIABLE...: skips the test unless each names something that exists.
need() {
  local name
  for name; do
    [[ -e ${!name-} ]] || skip "needs \$$name"
  done
}

need_program() {
  command -v "$1" >/dev/null || skip "needs $1"
}

need_device() {
  need TEST_MODULE
  need_program clinfo
  [[ $(clinfo --list) == *"Device #"* ]] && return
  [[ -z $TEST_DEVICE_REQUIRED ]] && skip "needs an OpenCL device"
  check "there is an OpenCL device" false
  exit 1
}

slow() { [[ -n $TEST_SLOW ]]; }

# check NAME COMMAND...: one test case.
check() {
  local check_name=$1
  shift
  if "$@"; then
    echo "ok - $check_name"
  else
    echo "not ok - $check_name"
    failures=$((failures + 1))
  fi
}

# eventually COMMAND...: only a hang reaches the limit, even while kernels compile.
eventually() {
  local deadline=$((SECONDS + 600))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.05
  done
}

# has_ended PID: once its caller is dead, a process is for the system to reap.
has_ended() { [[ $(ps -o stat= -p "$1") == @(|Z*) ]]; }

# equal EXPECTED FOUND
equal() {
  [[ $1 == "$2" ]] && return
  printf 'expected: %s\nfound:    %s\n' "$1" "$2"
  return 1
}

# page DEPTH LINES SEED EXTENSION [table]: prints the path of a drawn page. Don't change the file.
page() {
  local file=$TEST_CACHE/pages/$1-$2-$3${5:+-$5}.$4
  local draft=$TEST_CACHE/pages/$BASHPID.$4
  if [[ ! $file -nt $TEST_DRAW_PAGE ]]; then
    "$TEST_DRAW_PAGE" "$draft" "$1" "$2" "$3" ${5:+"$5"} && mv "$draft" "$file"
  fi
  echo "$file"
}

# capture DIRECTORY COMMAND...: runs the command in a new directory, and adds the files stdout,
# stderr and status to what it leaves there.
capture() {
  local directory=$1
  shift
  rm -rf "$directory" && mkdir -p "$directory"
  (cd "$directory" && "$@" >stdout 2>stderr; echo $? >status)
  # A failed assertion names its file as the build did.
  sed -i 's|:in file [^,]*src/|:in file src/|' "$directory"/std{out,err}
  # The one part of any output that depends on the clock.
  find "$directory" -name '*.pdf' -exec env LC_ALL=C sed -i '/^ *\/CreationDate /d' {} +
}

# run_stock ARGUMENT...: captures into $scratch/stock. Input files need absolute paths. Results are
# kept, by the arguments and the content of the files that they name.
run_stock() {
  local argument kept
  kept=$TEST_CACHE/stock/$(
    for argument in "$TEST_STOCK" "${TESSDATA_PREFIX-}${DOTPRODUCT-}" "$@"; do
      echo "$argument"
      [[ $argument == /* && -f $argument ]] && cat "$argument"
    done | md5sum | cut -c-32
  )
  rm -rf "$scratch/stock"
  # These depend on more than the arguments show.
  if [[ ${1-} == @(-|stdin) || $* == *"$scratch"* ]]; then
    OMP_THREAD_LIMIT=1 capture "$scratch/stock" "$TEST_STOCK" "$@"
    return
  fi
  if [[ ! -d $kept ]]; then
    OMP_THREAD_LIMIT=1 capture "$kept.$BASHPID" "$TEST_STOCK" "$@"
    mv -T "$kept.$BASHPID" "$kept" 2>/dev/null || rm -rf "$kept.$BASHPID"
  fi
  cp -r "$kept" "$scratch/stock"
}

# run_patched ARGUMENT...: captures into $scratch/patched, with a new report. It is strict and on
# the test device, unless the caller sets those variables; an empty value stands for an unset one.
run_patched() {
  rm -f "$scratch/report.json"
  TESSERACT_OPENCL_DEVICE=${TESSERACT_OPENCL_DEVICE-${TEST_DEVICE:-1}} \
    TESSERACT_OPENCL_STRICT=${TESSERACT_OPENCL_STRICT-1} \
    TESSERACT_OPENCL_REPORT=$scratch/report.json \
    capture "$scratch/patched" "$TEST_PATCHED" "$@"
}

# Whether the last two runs left the same files, messages and status.
same_results() {
  diff -r "$scratch/stock" "$scratch/patched" | head -n 40
}

# same_as_stock ARGUMENT...: for example, same_as_stock "$image" out tsv hocr
same_as_stock() {
  run_stock "$@"
  run_patched "$@"
  same_results
}

# report FILTER: asks jq about the last run's report, as in report .stages.network.device
report() {
  jq -r "$1" "$scratch/report.json"
}

# on_device STAGE...: whether each stage ran on the device, and never on the host.
on_device() {
  local stage
  for stage; do
    equal true "$(report ".stages.$stage | .device > 0 and .host == 0")" ||
      { cat "$scratch/report.json"; return 1; }
  done
}
