# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The release holds what git holds, and git holds nothing generated.

. "$TEST_SOURCE/tests/support/lib.sh"
[[ -e $TEST_SOURCE/.git ]] || skip "this is no git checkout"
need_program git
cd "$TEST_SOURCE" || exit 99

git ls-files | LC_ALL=C sort >"$scratch/committed"
build-aux/list-sources >"$scratch/listed"

check "every committed file is released" \
  equal .gitignore "$(LC_ALL=C comm -23 "$scratch/committed" "$scratch/listed")"
check "no generated file is committed" equal "" "$(git ls-files --cached --ignored --exclude-standard)"
check "no generated file is released" equal "" "$(git check-ignore --stdin <"$scratch/listed")"
check "every program file names its licence" equal "" "$(
  grep -E '\.(h|c|cpp|cl|sh|py|mk|m4|am|ac)$|^build-aux/' "$scratch/committed" |
    xargs grep -L 'SPDX-License-Identifier: Apache-2.0'
)"
check "no build leaves a file among the patches" equal "" "$(git ls-files --others --ignored --exclude-standard patches)"
# Files that include one header each would still link, and then share one form of each template.
check "no two records of the interface have one name" equal "" \
  "$(grep -ohE 'struct TessOcl\w+ \{' include/tessocl/*.h | sort | uniq -d)"
