# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Memory and processor time at 1,000 and 100,000 inputs. A stand-in writes the outputs.

. "$TEST_SOURCE/tests/batch/lib.sh"
slow || skip "slow: 100,000 inputs"
need_program /usr/bin/time

cat >spy <<END
#!/bin/sh
case \$1 in --list-langs | */blank.tif) exec "$TEST_PATCHED" "\$@" ;; esac
echo text >"\$2.txt" && printf '1\t1\n' >"\$2.tsv"
END
command=(/usr/bin/time -o usage -f '%M %e' "${command[@]}")

declare -A peak
for count in 1000 100000; do
  mkdir "in-$count"
  # shellcheck disable=SC2016 # The inner shell expands it.
  seq -f "in-$count/a-scan-with-a-usual-name-%06.0f.png" "$count" |
    xargs -n 500 sh -c 'tee "$@" <"$0" >/dev/null' "$small"
  for run in first second; do
    check "$count inputs, $run run" ends 0 "in-$count" -o "out-$count"
    read -r "peak[$run$count]" seconds <usage
    echo "# ${peak[$run$count]} KB, $seconds s"
  done
  check "which finds all done" says err "0 files read, $count unchanged"
done
for run in first second; do
  check "the $run run takes under 100 bytes more for each input" \
    test $((peak[${run}100000] - peak[${run}1000])) -lt 9900
done
