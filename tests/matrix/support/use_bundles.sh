# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Runs as root in a new Debian system, in which /files has the bundles, the docs' commands, pages and
# stock's results. Its mounts are its own. A plain user does all that needs no root.

exec {BASH_XTRACEFD}>&2
set -eux -o pipefail
export DEBIAN_FRONTEND=noninteractive
home='/home/a new user'
printf 'APT::Get::Assume-Yes "true";\nAPT::Install-Recommends "false";\nquiet "2";\n' >/etc/apt/apt.conf.d/quiet
echo 'Dpkg::Use-Pty "false";' >>/etc/apt/apt.conf.d/quiet
apt-get update
useradd --create-home --home-dir "$home" user
cp -r /files/. "$home" && chown -R user "$home" && cd "$home"

as_user() {
  runuser -u user -- env HOME="$home" "$@"
}

# The docs' command, which has sudo.
follow_as_root() {
  bash -ec "$(sed 's/^sudo //' "$1")" >/dev/null
}

# reads RESULT ARGUMENT...: with the module, and as stock did.
reads() {
  rm -f out.* report.json
  as_user TESSERACT_OPENCL_DEVICE="${device:-native}" TESSERACT_OPENCL_STRICT=1 TESSERACT_OPENCL_REPORT=report.json \
    "$bin/tesseract" "$2" out "${@:3}" tsv 2>messages || { cat messages && false; }
  cmp out.tsv "$1.tsv"
  cmp messages "$1.messages"
  [[ -s report.json ]]
}

# trains TOOL: to the model that the build itself made.
trains() {
  rm -rf model
  as_user TESSERACT_OPENCL_DEVICE=native TESSERACT_OPENCL_STRICT=1 bash train "$1"
  cmp model/new.traineddata built.traineddata
}

does_every_job() {
  as_user "$bin/tesseract" --version
  as_user "$bin/tesseract-opencl" doctor "$bin/tesseract" | grep 'yes, with the whole series'
  reads stock page.png --psm 1 pdf
  grep -E '"native":"(avx|sse|neon)' report.json
  cmp <(grep -av CreationDate out.pdf) <(grep -av CreationDate stock.pdf)
  reads tiff page.tif
  rm -rf texts
  as_user "$bin/tesseract-opencl" batch page.png -o texts --psm 1 --format txt,pdf
  cmp texts/page*.txt stock.txt
  trains "$bin/tesseract-opencl"
}

finds_german() {
  reads both page.png -l eng+deu
  [[ $(as_user "$bin/tesseract" --list-langs | sed 1d | xargs) == "deu eng osd" ]]
}

# The tarball, on a system that has nothing.
apt-get install xz-utils >/dev/null
as_user bash -e unpack
bin=$(echo "$home"/tesseract-opencl-*/bin) bins=("$bin")
does_every_job
as_user "$bin/tesseract" line.png out --tessdata-dir packed -c tessedit_create_tsv=1
cmp out.tsv line.tsv
as_user "$bin/tesseract" --version | grep 'Found no libcurl'
[[ $(as_user "$bin/tesseract" file:///files/line.png - 2>&1; echo "status $?") == *"needs libcurl"*"status 1" ]]
for library in "$bin"/../lib/tesseract-opencl/{own,spare}/*; do
  grep -q "^${library##*/} " "$bin/../NOTICE"
done
[[ $(ldd "$bin"/* "$bin"/../lib/tesseract-opencl/tessocl*) != *jbig* ]]
# Without the system's C++ library and zlib.
mkdir /away && mv /usr/lib/*/lib{stdc++,z}.so.* /away
reads line line.png
mv /away/* "$(dirname /usr/lib/*/libc.so.6)"
apt-get install tesseract-ocr-deu >/dev/null
[[ ! -e /usr/share/tesseract-ocr/5/tessdata/eng.traineddata ]]
finds_german

# The wheel.
apt-get install python3-venv >/dev/null
as_user python3 -m venv environment
bin=$home/environment/bin bins+=("$bin")
as_user PATH="$bin:$PATH" PIP_NO_INDEX=1 bash -e install-wheel
does_every_job
finds_german
as_user "$bin/python" -c 'import importlib.util as u; assert u.find_spec("tesseract_opencl").origin'

# The Debian package.
follow_as_root install-deb
bin=/opt/tesseract-opencl/bin bins+=("$bin")
does_every_job
finds_german
[[ $(type -P tesseract) == /usr/bin/tesseract && -z $(dpkg --verify tesseract-ocr libtesseract5) ]]
# It brings Leptonica, but takes that only where the system has no such library.
lept=$(ldd "$bin/tesseract" | awk '/liblept/ { print $3 }')
if compgen -G "/usr/lib/*/${lept##*/}"; then [[ $lept != /opt/* ]]; else [[ $lept == /opt/* ]]; fi
follow_as_root make-default
hash -r
as_user tesseract-opencl doctor | grep "library  $(dirname "$bin")"
trains tesseract-opencl
follow_as_root undo-default
[[ $(type -P tesseract) == /usr/bin/tesseract ]]

# The system's driver, with the system's newer libraries, in each one's server.
apt-get install pocl-opencl-icd >/dev/null
mount -t sysfs -o ro sysfs /sys
for bin in "${bins[@]}"; do
  as_user "$bin/tesseract-opencl" devices | grep -i 'pthread\|cpu-'
  device=1 reads line line.png
  grep -E '"network":\{"device":[1-9]' report.json
done

follow_as_root make-default
apt-get remove tesseract-opencl-bundle >/dev/null
[[ ! -e /opt/tesseract-opencl && ! -L /usr/local/bin/tesseract ]]
