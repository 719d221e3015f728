# SPDX-License-Identifier: Apache-2.0
#
# Included by Tesseract's CMakeLists.txt. The options only say where the module is.

include(GNUInstallDirs)
option(ENABLE_OPENCL "Use the tesseract-opencl module if it is installed" OFF)
set(OPENCL_MODULE_DIR "" CACHE PATH "Where that module is, if not in LIBDIR/tesseract-opencl")

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
target_link_libraries(libtesseract PRIVATE ${CMAKE_DL_LIBS})

if(ENABLE_OPENCL)
  if(NOT OPENCL_MODULE_DIR)
    set(OPENCL_MODULE_DIR "${CMAKE_INSTALL_FULL_LIBDIR}/tesseract-opencl")
  endif()
  set_property(
    SOURCE src/openclglue/loader.cpp
    APPEND
    PROPERTY COMPILE_DEFINITIONS
             "TESSOCL_MODULE_FILE=\"${OPENCL_MODULE_DIR}/tessocl${CMAKE_SHARED_MODULE_SUFFIX}\"")
endif()
