# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The job array of docs/batch.md, on Debian's Slurm.

. "$(dirname "$0")/lib.sh"
install_packages slurm
make_plain all install tests/support/draw_page

rm -rf cluster && mkdir -p cluster/archive && cd cluster
for seed in {1..24}; do
  "$plain/tests/support/draw_page" "archive/$seed.png" 8 3 "$seed"
done
documented docs/batch.md sbatch >recipe.sh
as_root bash "$top/tests/matrix/support/under_slurm.sh" "$plain/prefix/bin"
