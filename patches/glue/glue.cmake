# SPDX-License-Identifier: Apache-2.0
#
# Included by Tesseract's CMakeLists.txt, once it has the library.

include(GNUInstallDirs)

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
target_include_directories(libtesseract PRIVATE ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(libtesseract PRIVATE ${CMAKE_DL_LIBS})

# Without it, each call within the library is looked up at the start and goes through a table.
if(BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set_property(TARGET libtesseract APPEND_STRING PROPERTY LINK_FLAGS " -Wl,-Bsymbolic-functions")
  set_property(TARGET libtesseract APPEND_STRING PROPERTY LINK_FLAGS
               " \"-Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map\"")
  set_property(TARGET libtesseract APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()

if(USE_OPENCL_MODULE)
  if(NOT OPENCL_MODULE_DIR)
    set(OPENCL_MODULE_DIR "${CMAKE_INSTALL_FULL_LIBDIR}/tesseract-opencl")
  endif()
  set_property(
    SOURCE src/openclglue/module/loader.cpp
    APPEND
    PROPERTY COMPILE_DEFINITIONS
             "TESSOCL_MODULE_FILE=\"${OPENCL_MODULE_DIR}/tessocl${CMAKE_SHARED_MODULE_SUFFIX}\"")
endif()
