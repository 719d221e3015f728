# SPDX-License-Identifier: Apache-2.0
#
# Included among the options of Tesseract's CMakeLists.txt. They only say where the module is.

option(ENABLE_OPENCL "Use the tesseract-opencl module if it is installed" OFF)
set(OPENCL_MODULE_DIR "" CACHE PATH "Where that module is, if not in LIBDIR/tesseract-opencl")

# Up to 5.3, the old OpenCL code's tests follow. They are to find nothing asked for.
set(USE_OPENCL_MODULE ${ENABLE_OPENCL})
set(ENABLE_OPENCL OFF)
