# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The workers are spread over the devices, through a server for each.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_device
export POCL_DEVICES='pthread pthread' TESSERACT_OPENCL_REPORT=$scratch/report.json
unset TESSERACT_OPENCL_DEVICE
devices=$("$TEST_TOOL" devices --json | jq -r '[.devices[] | select(.name | test("pthread|cpu")).number][:2] | join(",")')
[[ $devices == *,* ]] || skip "needs PoCL"

# Notes the device of each worker's server.
cat >hook <<END
[[ -z \${TESSERACT_OPENCL_SERVER-} ]] ||
  pgrep -af -- "serve .*\$TESSERACT_OPENCL_SERVER" | grep -o 'device=[0-9]*' >>"$scratch/used"
END
lines_on() { jq -sr 'map(.stages.network | if .host == 0 and .device > 0 then "device" else "host" end) | join(" ")' report.json; }

copies scans {1..4}.png
# All four then run at once.
echo "until ((\$(wc -l <'$scratch/calls') == 4)); do sleep 0.02; done" >>hook
TESSERACT_OPENCL_STRICT=1 check "--devices $devices" ends 0 scans -o out --devices "$devices" --format tsv --jobs 4
check "each gets half of the workers" equal "2 device=${devices%,*} 2 device=${devices#*,}" "$(sort used | uniq -c | xargs)"
check "which leave every line to it" equal "device device device device" "$(lines_on)"
check "and equal stock" as_stock scans/4.png out/4 tsv
check "no server is left" equal "" "$(pgrep -f -- "serve .*$scratch")"
check "a device that does not exist is a wrong call" refuses "device 99 cannot be used" scans --devices 99

# The first worker kills its server, which this test's command started.
cat >hook <<END
if mkdir "$scratch/once" 2>/dev/null; then
  kill -KILL \$(pgrep -P \$PPID -f -- "serve .*\$TESSERACT_OPENCL_SERVER")
fi
END
TESSERACT_OPENCL_DEVICE=${devices%,*} check "the variable's device, whose server dies" \
  ends 0 scans -o after --format tsv --jobs 1
check "is given up" says err "going on without device ${devices%,*}"
check "and nothing is lost" diff -r -x .tesseract-opencl out after

slow || exit 0
# With nothing set it takes every GPU. The tool passes for itself, with PoCL's devices as GPUs.
cat >tool <<END
#!/bin/bash
[[ \$1 == devices ]] || exec "$TEST_TOOL" "\$@"
"$TEST_TOOL" "\$@" | jq '.devices[] |= (.used_by_batch = (.number | IN($devices)))'
END
chmod +x tool
program=$TEST_BUILD/tool/.libs/tesseract-opencl
[[ -x $program ]] || program=$TEST_TOOL
as_tool() { (exec -a "$scratch/tool" "$program" "$@"); }
command=(as_tool "${command[@]:1}")
echo "until [[ \$(find '$TMPDIR' -type s | wc -l) == 2 ]]; do sleep 0.1; done; sleep 0.5" >hook
for number in {1..8}; do cp "$(page 1 12 1 png)" "scans/$number.png"; done
mkdir cache && cp -r "$TEST_CACHE/tesseract-opencl" cache
find cache -path '*nothing*' -type f -delete
XDG_CACHE_HOME=$scratch/cache check "nothing set" ends 0 scans -o auto --jobs 2 --timeout 300
check "starts on the host, and goes on with both devices" equal "0.sock 1.sock" "$(cut -d ' ' -f 3 calls | sort -u | xargs)"
