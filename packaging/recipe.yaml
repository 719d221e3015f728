# SPDX-License-Identifier: Apache-2.0
#
# For rattler-build. Put the release's tarball beside this file.

context:
  version: 2.0.0

package:
  name: tesseract-opencl
  version: ${{ version }}

source:
  path: tesseract-opencl-${{ version }}.tar.xz

build:
  number: 0
  skip: not linux
  script:
    - ./configure --enable-opencl --prefix="$PREFIX" --without-systemduserunitdir
    - make -j"$CPU_COUNT" install
    - find "$PREFIX/lib/tesseract-opencl" -name '*.la' -delete

requirements:
  build:
    - ${{ compiler('cxx') }}
    - make
    - pkg-config
  host:
    - cli11
    - clhpp
    - icu
    - leptonica
    - libexif
    - libhwy
    - libjpeg-turbo
    - libpng
    - libtiff
    - libuv
    - nlohmann_json
    - ocl-icd
    - qpdf
    - xxhash
    - zlib
    # Leptonica's pkg-config file asks for this.
    - liblzma-devel
  # Only their headers are used.
  ignore_run_exports:
    from_package:
      - libhwy
      - liblzma-devel

tests:
  - package_contents:
      files:
        - lib/tesseract-opencl/tessocl.so
        - lib/tesseract-opencl/tessocl-server
        - share/tesseract-opencl/apply-series
  - script:
      - tesseract-opencl sample page.png
      - tesseract-opencl selftest --stage grey,network
    requirements:
      run:
        - pocl

about:
  summary: OpenCL acceleration for Tesseract OCR - the module, the tool and the patches
  license: Apache-2.0
  license_file: LICENSE
