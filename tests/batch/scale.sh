# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The command's own memory at 1,000 and 100,000 inputs. A stand-in writes the outputs. The times are
# printed for docs/batch.md, and decide nothing.

. "$TEST_SOURCE/tests/batch/lib.sh"
slow || skip "slow: 100,000 inputs"
[[ -r /proc/self/status ]] || skip "needs /proc"

cat >spy <<END
#!/bin/sh
case \$1 in
  --list-langs | */blank.tif) exec "$TEST_PATCHED" "\$@" ;;
  */z-last.png) awk '/^VmHWM/ { print \$2 }' /proc/\$PPID/status >"$scratch/peak" ;;
esac
echo text >"\$2.txt" && printf '1\t1\n' >"\$2.tsv"
END

declare -A peak
for count in 1000 100000; do
  mkdir "in-$count"
  # shellcheck disable=SC2016 # The inner shell expands it.
  seq -f "in-$count/a-scan-with-a-usual-name-%06.0f.png" $((count - 1)) |
    xargs -n 500 sh -c 'tee "$@" <"$0" >/dev/null' "$small"
  copies "in-$count" z-last.png
  for run in first second; do
    rm -f "out-$count/z-last.txt"
    start=$(date +%s%3N)
    check "$count inputs, $run run" ends 0 "in-$count" -o "out-$count"
    peak[$run$count]=$(<peak)
    echo "# ${peak[$run$count]} KB, $(($(date +%s%3N) - start)) ms"
  done
  check "which reads only the missing one" says err "1 file read"
done
for run in first second; do
  check "the $run run takes under 100 bytes more for each input" \
    test $((peak[${run}100000] - peak[${run}1000])) -lt 9900
done
