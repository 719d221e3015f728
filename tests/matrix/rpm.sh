# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The RPM spec, as far as Debian's rpm goes: it knows none of the installed packages.

. "$(dirname "$0")/lib.sh"
install_packages rpm
unpack_release source
cp "$release" source/packaging
rm -rf rpms root && mkdir root

# Other parts run the tests, and optimizing changes nothing that is checked here.
rpmbuild() {
  command rpmbuild --nodeps --nocheck --define "_topdir $work/rpms" --define 'optflags -O0' "$@"
}
(cd source && logged ../log eval "$(documented docs/packaging.md rpmbuild)")
for package in rpms/RPMS/*/*.rpm; do
  rpm2cpio "$package" | cpio --quiet --extract --make-directories --directory root
done
root/usr/share/tesseract-opencl/apply-series --quilt root/patches 5.5.0
test -s root/patches/series
TEST_MODULE=$(echo "$PWD"/root/usr/lib*/tesseract-opencl/tessocl.so) \
  reads_as_stock "$plain/prefix/bin/tesseract" "$(stock_tesseract 5.3.0)" network "${page_stages[@]}"
root/usr/bin/tesseract-opencl devices
