# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Whoever cannot read an input cannot read its outputs.

. "$TEST_SOURCE/tests/batch/lib.sh"
umask 022

modes() { stat -c %a "$@" | xargs; }

copies scans public.png own.png group.png closed/a.png team/a.png
chmod 600 scans/own.png && chmod 640 scans/group.png && chmod 700 scans/closed && chmod 750 scans/team
ln -s closed/a.png scans/link.png
check "inputs with several modes" ends 0 scans -o out --format txt,pdf --report report.html
check "a public one's outputs are public" equal "644 644" "$(modes out/public.*)"
check "a private one's are private" equal "600 600" "$(modes out/own.*)"
check "a group's are the group's" equal "640 640" "$(modes out/group.*)"
check "the input's folders count" equal "600 640" "$(modes out/closed/a.txt out/team/a.txt)"
check "also behind a link" equal 600 "$(modes out/link.txt)"
check "the report is as private as the strictest" equal 600 "$(modes report.html)"
check "a book" ends 0 scans -o books --book
check "is too" equal "600 640" "$(modes books/scans.txt books/team.txt)"

chmod 600 scans/public.png out/group.txt
check "an input that has become private" ends 0 scans -o out
check "gets private outputs without a new reading" equal "600 " "$(modes out/public.txt) $(<calls)"
check "an output that the user made private" ends 0 scans/group.png -o out --psm 6
check "stays so when it is replaced" equal 600 "$(modes out/group.txt)"

copies listed a.png
if setfacl -m u:12345:--- listed/a.png 2>/dev/null; then
  check "an access list" ends 0 listed -o listed
  check "leaves only the owner" equal 600 "$(modes listed/a.txt)"
fi
if ((EUID == 0)); then
  copies groups a.png other/a.png
  chgrp 12345 groups/a.png groups/other && chmod 640 groups/a.png groups/other/a.png && chmod 750 groups/other
  check "another group's inputs" ends 0 groups -o theirs
  check "give outputs of that group" equal "640 12345" "$(stat -c '%a %g' theirs/a.txt)"
  check "and two groups give the owner's alone" equal 600 "$(modes theirs/other/a.txt)"
fi
