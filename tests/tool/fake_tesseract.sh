#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
#
# Stands in for Tesseract under the name `stock` or `patched`, and logs each job to $CALLS. $FAULT
# spoils the patched one, and $HABIT changes both.

name=${0##*/}
[[ $name == stock ]] && FAULT=
if [[ $1 == --version ]]; then
  [[ $FAULT == version ]] && echo "tesseract 4.1.1" || echo "tesseract 5.3.0"
  exit
fi
if [[ $FAULT == status ]]; then
  echo "Failed loading language" >&2
  exit 1
fi
[[ $FAULT != kill ]] || exec kill -KILL "$PPID"

pages=("$1")
[[ $1 == *.@(png|tif) ]] || mapfile -t pages <"$1"
echo "$name ${#pages[@]} omp=$OMP_THREAD_LIMIT threads=$TESSERACT_THREADS" \
  "device=$TESSERACT_OPENCL_DEVICE" >>"$CALLS"
echo "$name $LD_LIBRARY_PATH$(printf ' [%s]' "${@:3}")" >>"$CALLS.arguments"

if [[ $name == patched ]]; then
  jq -cn '{device: "none", failures: 0, stages: {network:
    {device: 0, host: 3, ms: 0, host_ms: 6, host_work: 9, float: false}}}' \
    >>"$TESSERACT_OPENCL_REPORT"
fi

[[ $HABIT != empty ]] || : >"$2.txt"
[[ $HABIT == @(empty|mute) ]] && exit
if [[ $* == *"--psm 0"* ]]; then
  [[ $FAULT == osd ]] && turn=90 || turn=0
  printf "Page number: %s\nRotate: $turn\n" "${!pages[@]}" >"$2.osd"
  exit
fi
[[ $FAULT != extra ]] || echo more >"$2.extra"

[[ $FAULT == text ]] && letter=b || letter=a
[[ $FAULT == box ]] && left=1 || left=0
for i in "${!pages[@]}"; do
  ((i == 0)) || printf '\f'
  [[ $HABIT != learn ]] || echo "after $i pages"
  echo "$letter ${pages[i]}"
done >"$2.txt"
{
  echo " <body>"
  for i in "${!pages[@]}"; do
    echo "  <div id='page_$((i + 1))' title='image \"${pages[i]}\"; ppageno $i'>"
    echo "   <span id='word_$((i + 1))_1' title='bbox $left 0 9 9'>a</span>"
  done
  echo " </body>"
} >"$2.hocr"
[[ $FAULT == pdf ]] && letter=c
[[ $* != *create_pdf=1* ]] || printf 'stream\n%s\nendstream\n' font "${pages[@]/#/$letter}" >"$2.pdf"
