# SPDX-License-Identifier: Apache-2.0

Name:           tesseract-opencl
Version:        2.0.0
Release:        1%{?dist}
Summary:        OpenCL acceleration for Tesseract OCR
License:        Apache-2.0
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc-c++ make
BuildRequires:  pkgconfig(CLI11) pkgconfig(lept) pkgconfig(libhwy) pkgconfig(libxxhash)
BuildRequires:  pkgconfig(nlohmann_json) pkgconfig(OpenCL) opencl-headers
BuildRequires:  pkgconfig(icu-uc) pkgconfig(libexif) pkgconfig(libjpeg) pkgconfig(libqpdf) pkgconfig(libtiff-4)
BuildRequires:  pkgconfig(zlib) pkgconfig(libpng) pkgconfig(libuv)
# For the tests.
BuildRequires:  clinfo jq pkgconfig(gmock) pocl
Requires:       %{name}-module%{?_isa} = %{version}-%{release}
Recommends:     poppler-utils tesseract vips-tools

%description
Reads folders of scans and PDFs with Tesseract, on all cores and GPUs. Lists,
tests and measures the OpenCL devices that Tesseract can use.

%package module
Summary:        OpenCL acceleration for Tesseract OCR - module
Recommends:     ocl-icd

%description module
Runs Tesseract's thresholding and neural network on an OpenCL device, or in
vector code, with the same output. A libtesseract that was built with this
project's patches loads it.

%package series
Summary:        OpenCL acceleration for Tesseract OCR - patches
BuildArch:      noarch
Requires:       diffutils patch

%description series
The patches and the script that applies them, for a Tesseract package to build on.

%prep
%autosetup

%build
%configure --enable-opencl
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete

%check
%make_build check

%files
%doc README.md ChangeLog docs
%{_bindir}/%{name}
%{_datadir}/bash-completion/completions/%{name}
%{_mandir}/man[17]/%{name}*
%{_prefix}/lib/systemd/user/%{name}*

%files module
%license LICENSE
%{_libdir}/%{name}

%files series
%license LICENSE
%{_datadir}/%{name}
