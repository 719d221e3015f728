# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# `chart`.

# shellcheck source=tests/tool/lib.sh
. "$TEST_SOURCE/tests/tool/lib.sh"

jq -n '{label: "", tesseract: "tesseract 5.3.0", device: "R&D <GPU>", cores: 16, jobs: [
  {mode: "one-thread", ratio: 10, same: true}, {mode: "no-device", ratio: 2.5, same: true}]}' >a.json
jq '.label = "dense"' a.json >b.json
jq '.jobs[0].same = false' a.json >different.json
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' a.json; } >dos.json
head -c 50 a.json >cut.json

bars() { sed -n 's/^<rect .* width="\([0-9]*\)" height="20".*/\1/p' out | xargs; }

check "chart" tool chart a.json
check "bars are in proportion, after stock's" equal "38 380 95" "$(bars)"
check "each has the colour of its kind" equal 3 "$(grep -o 'height="20" fill=.*' out | sort -u | wc -l)"
check "a device's name stays text" prints "R&amp;D &lt;GPU&gt;, 16 cores"
check "a file from a DOS editor" equal "$(<out)" "$("$TEST_TOOL" chart dos.json)"
tool chart --mode no-device a.json b.json
check "modes are chosen from several files" equal "152 380 380" "$(bars)"
check "a label tells them apart" prints ">dense, one thread, no device<"
check "no bar for different outputs" refuses "differ from stock's" chart different.json
check "a truncated file" refuses "cut.json is not the output" chart cut.json
check "nothing to draw" refuses "no job" chart --mode serial a.json
