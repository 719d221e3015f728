# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The README's commands, from a clone, on a minimal Debian system, as a user who has sudo.

. "$(dirname "$0")/lib.sh"
[[ -e $top/.git ]] || skip "this is no git checkout"
install_packages debian
make_plain tests/support/draw_page

rm -rf files && mkdir files
git clone --quiet "file://$top" files/clone
mkdir files/clone/scans
for seed in 1 2 3; do
  "$plain/tests/support/draw_page" "files/clone/scans/$seed.png" 8 6 "$seed"
done
in_new_system "$top/tests/matrix/support/follow_readme.sh"
