# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The Containerfile, and with it `quickstart --install`, over a minimal Debian 13 from mmdebstrap.

. "$(dirname "$0")/lib.sh"
((EUID == 0)) || skip "needs root"
install_packages container
make_plain tests/support/draw_page
unpack_release source
unset MAKEFLAGS TESSDATA_PREFIX

# It needs no support from the kernel, and asks no registry.
export BUILDAH_ISOLATION=chroot
buildah() {
  [[ $1 != @(build|from) ]] || set -- "$1" --pull-never "${@:2}"
  command buildah --storage-driver vfs --root "$work/storage" --runroot "$work/run" "$@"
}
rm -rf storage run
[[ -f base.tar ]] || mmdebstrap --variant=apt trixie base.tar "$(debian_mirror)"
base=$(buildah from scratch)
buildah add --quiet "$base" base.tar
buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "$base"
buildah commit --quiet --rm "$base" debian:trixie-slim

(cd source && eval "$(documented docs/installing.md buildah)")
buildah images
container=$(buildah from tesseract-opencl)
inside() {
  buildah run --volume "$work/files:/files" --workingdir /files "$container" -- "$@"
}
rm -rf files && mkdir files
"$plain/tests/support/draw_page" files/page.png 8 6 1 table
inside tesseract-opencl doctor
inside grep -x libnvidia-opencl.so.1 /etc/OpenCL/vendors/nvidia.icd
inside env TESSERACT_OPENCL_REPORT=report.json tesseract page.png ours txt tsv pdf
inside tesseract-opencl batch ours.pdf -o text
test -s files/text/ours.txt

inside sh -c 'apt-get -qq update && apt-get -qq install --yes --no-install-recommends ocrmypdf' >/dev/null
inside env TESSERACT_OPENCL_REPORT=client.json ocrmypdf --image-dpi 300 --sidecar client.txt page.png client.pdf
jq -se 'length >= 2 and all(.stages.network.native != "none")' files/{report,client}.json

inside sh -c 'rm /usr/local/lib/libtesseract* && ldconfig && /usr/bin/tesseract page.png stock txt tsv'
test -s files/stock.txt
cmp files/{stock,ours}.tsv
rm -rf storage run
