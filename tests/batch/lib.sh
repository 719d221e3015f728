# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the tests of `tesseract-opencl batch` share.

. "$TEST_SOURCE/tests/server/lib.sh"
need TEST_TOOL TEST_PATCHED TEST_STOCK
need_program jq

export TMPDIR=$scratch/tmp TESSERACT_OPENCL_DEVICE=off
mkdir "$TMPDIR"
small=$(page 1 1 1 png)

# Stands before Tesseract. For each process it logs the input's name, the threads and the server, and
# runs the file `hook` if there is one. Unless the file `resident` exists, each input gets a process.
cat >spy <<END
#!/bin/bash
[[ -e "$scratch/resident" ]] || unset TESSERACT_OPENCL_RESIDENT
if [[ \$1 != --list-langs && \$1 != --print-parameters && \$1 != */blank.tif ]]; then
  echo "\${1##*/} \$TESSERACT_THREADS \${TESSERACT_OPENCL_SERVER##*/}" >>"$scratch/calls"
  [[ ! -e "$scratch/hook" ]] || . "$scratch/hook"
fi
exec "$TEST_PATCHED" "\$@"
END
chmod +x spy
command=("$TEST_TOOL" batch --tesseract "$scratch/spy")

# ends STATUS ARGUMENT...: runs the command, with its output in the files `json` and `err`.
ends() {
  : >"$scratch/calls"
  "${command[@]}" --json "${@:2}" >"$scratch/json" 2>"$scratch/err"
  equal "$1" "$?" || { cat "$scratch/err"; return 1; }
}

# refuses TEXT ARGUMENT...: as a wrong call, before any work, and without creating ./refused.
refuses() {
  ends 2 -o refused "${@:2}" && says err "$1" && [[ ! -s calls && ! -e refused ]]
}

# was_read NAME...: whether the last run gave Tesseract just those.
was_read() {
  equal "$(printf '%s\n' "$@" | sort)" "$(cut -d ' ' -f 1 calls | sort)"
}

# has FOLDER FILE...: and nothing else but the state.
has() {
  equal "$(printf '%s\n' "${@:2}" | sort)" \
    "$(find "$1" -name .tesseract-opencl -prune -o ! -type d -printf '%P\n' | sort)"
}

# of INPUT FILTER: asks jq about that input's line.
of() {
  jq -r --arg input "$1" "select(.input == \$input) | $2" json
}

# copies FOLDER NAME...: of a small page.
copies() {
  local name
  for name in "${@:2}"; do
    name=$1/$name
    mkdir -p "${name%/*}" && cp "$small" "$name"
  done
}

# tiff FILE PAGES
tiff() {
  "$TEST_TOOL" sample "$1" --pages "$2" --lines 1 --width 900 --depth 1 --dpi 300
}

# named INPUT CAUSE: whether the last run failed over it, for that cause.
named() {
  says err "$1: $2" && equal failed "$(of "$1" .status)" && [[ $(of "$1" .error) == "$2"* ]]
}

words() { tr -s '[:space:]' '\n' | grep . | paste -sd ' '; }

python=${TEST_PYTHON:-/usr/bin/python3}
need_python() {
  "$python" -c 'import PIL, pikepdf' 2>/dev/null || skip "needs Python's Pillow and pikepdf"
}

need_qpdf() {
  [[ $TEST_HAVE_QPDF == yes ]] || skip "needs libqpdf"
}

undated() {
  LC_ALL=C sed '/^ *\/CreationDate /d' "$1"
}

# as_stock INPUT BASE ARGUMENT...: whether each file that stock writes for it is at BASE.
as_stock() {
  local file
  rm -rf stock && mkdir stock
  OMP_THREAD_LIMIT=1 "$TEST_STOCK" "$1" stock/out "${@:3}" 2>stock.err || return
  for file in stock/out.*; do
    [[ -s $file ]] && cmp <(undated "$file") <(undated "$2.${file#*.}") || return
  done
}

# leaves_nothing FOLDER
leaves_nothing() {
  equal "" "$(find "$TMPDIR" "$1/.tesseract-opencl" -mindepth 1 ! -name 'journal-*' ! -name lock)"
}
