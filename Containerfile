# SPDX-License-Identifier: Apache-2.0
#
# The patched Tesseract, the module and the tool, on top of any image of Debian or Ubuntu. That may
# be an application's own, whose Tesseract they then replace. See docs/installing.md.

ARG BASE=debian:trixie-slim

FROM $BASE AS build
USER root
ARG CXXFLAGS=-O2
COPY . /source
RUN /source/quickstart --install && mkdir /installed && \
    tar -C /usr/local -c --files-from /usr/local/share/tesseract-opencl/installed \
      share/tesseract-opencl/installed | tar -C /installed -x --exclude share/tesseract-opencl/series \
      --exclude share/tesseract-opencl/apply-series --exclude include --exclude lib/pkgconfig && \
    strip /installed/bin/* /installed/lib/*.so /installed/lib/tesseract-opencl/*.so

FROM $BASE
USER root
# The distribution's package brings the language data and the libraries.
RUN apt-get update && \
    apt-get install --yes --no-install-recommends libuv1 libvips-tools ocl-icd-libopencl1 \
      poppler-utils qpdf tesseract-ocr && \
    rm -rf /var/lib/apt/lists/*
COPY --from=build /installed /usr/local
# NVIDIA's container runtime brings the driver's library, but not the file that names it.
RUN ldconfig && mkdir -p /etc/OpenCL/vendors && \
    echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd && tesseract-opencl doctor
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
ARG RUN_AS=root
USER $RUN_AS
