# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The GNU parallel recipe, as docs/batch.md has it, on two workers that this test sets up. Each is
# an sshd on a loopback port, with keys and a home of its own.

. "$TEST_SOURCE/tests/clients/lib.sh"
for program in parallel ssh ssh-keygen; do
  need_program "$program"
done
sshd=$(PATH=$PATH:/usr/sbin command -v sshd) || skip "needs sshd"

ssh-keygen -q -t ed25519 -N '' -f host_key
ssh-keygen -q -t ed25519 -N '' -f user_key
"$sshd" -t -f /dev/null -h "$scratch/host_key" || skip "sshd cannot run here"
echo "worker $(<host_key.pub)" >known_hosts
cat >ssh_config <<END
HostName 127.0.0.1
HostKeyAlias worker
UserKnownHostsFile $scratch/known_hosts
GlobalKnownHostsFile /dev/null
StrictHostKeyChecking yes
IdentityFile $scratch/user_key
IdentitiesOnly yes
IdentityAgent none
KexAlgorithms curve25519-sha256
BatchMode yes
END

# sshd runs this for every command, in the worker's home.
cat >enter <<END
#!/bin/sh
cd && export PATH="$scratch/bin:\$PATH" TMPDIR="\$HOME" TESSERACT_THREADS=1 TESSERACT_OPENCL_DEVICE=off \\
  TESSERACT_OPENCL_MODULE="$TEST_MODULE" ${TESSDATA_PREFIX:+TESSDATA_PREFIX="$TESSDATA_PREFIX"}
exec bash -c "\$SSH_ORIGINAL_COMMAND"
END

# The second worker finishes one page, and hangs halfway through the output of its next. The first
# waits until that worker has been killed.
mkdir bin
ln -s "$TEST_TOOL" bin/tesseract-opencl
cat >bin/tesseract <<END
#!/bin/sh
# So that it sees every page.
unset TESSERACT_OPENCL_RESIDENT
case \$1 in archive/*) ;; *) exec "$TEST_PATCHED" "\$@" ;; esac
if [ "\$HOME" = "$scratch/first" ]; then
  while [ ! -e "$scratch/killed" ]; do sleep 0.1; done
elif ! mkdir "\$HOME/did-a-page" 2>/dev/null; then
  echo half >"\$2.txt"
  until [ -n "\$(find text -name '*.txt')" ]; do sleep 0.1; done
  touch "$scratch/halfway" && exec sleep 600
fi
echo "\${HOME##*/}" >>"$scratch/readers"
exec "$TEST_PATCHED" "\$@"
END
chmod +x enter bin/tesseract

# start_worker NAME: sets $worker to its process. Only a port that its sshd got is ever used.
start_worker() {
  local home=$scratch/$1 port
  mkdir "$home"
  cat >"$home/sshd_config" <<END
ListenAddress 127.0.0.1
HostKey $scratch/host_key
AuthorizedKeysFile $scratch/user_key.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
DisableForwarding yes
PidFile none
SetEnv HOME=$home
ForceCommand $scratch/enter
END
  for _ in {1..20}; do
    port=$((20000 + RANDOM % 10000))
    if start "Server listening" "$sshd" -D -e -f "$home/sshd_config" -p "$port"; then
      worker=$started
      printf 'Host %s\nPort %s\n' "$1" "$port" >>ssh_config
      echo "$1" >>hosts
      return
    fi
  done
  return 1
}

recipe() {
  # shellcheck source=build-aux/common.sh
  (. "$TEST_SOURCE/build-aux/common.sh" && documented docs/batch.md sshloginfile) |
    sed "$(slow || echo s/64/2/g)" >recipe.sh
  HOME=$scratch PARALLEL_SSH="ssh -F $scratch/ssh_config" PARALLEL_SHELL=/bin/sh sh recipe.sh
}

names=("a page" "it's" 'a "quoted" one' "box 2/\$HOME & more;" "zé" "zz damaged")
mkdir -p "archive/box 2"
for index in "${!names[@]}"; do
  cp "$(page 1 2 "$index" tif)" "archive/${names[index]}.tif"
done
mv "archive/zz damaged.tif" mended.tif
echo "no image" >"archive/zz damaged.tif"

check "the first worker starts" start_worker first
check "the second worker starts" start_worker second
((failures == 0)) || exit

recipe >first-run.log 2>&1 &
run=$!
halfway_or_ended() { [[ -e halfway ]] || ! kill -0 "$run"; }
eventually halfway_or_ended
check "the second worker gets halfway through a page" test -e halfway
kill_tree "$worker"
touch killed
wait "$run"
check "the run fails for the damaged page alone" equal "1 5" "$? $(find text -name '*.txt' | wc -l)"

mv mended.tif "archive/zz damaged.tif"
check "the same command then ends well" recipe
check "every page was read once" equal "5 first 1 second" "$(sort readers | uniq -c | xargs)"
for index in "${!names[@]}"; do
  run_stock "$(page 1 2 "$index" tif)" -
  check "${names[index]}: equals stock" cmp stock/stdout "text/${names[index]}.txt"
done
((failures == 0)) || cat first-run.log
