# The installed tree and its archive. Nothing in either names its own place, so both may be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spgpu)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/spgpu)

# Each part has its own file of targets, so that a user needs only what that part depends on.
# Targets are built with their final run path. CMake would otherwise pad it with empty entries, each
# of which means the current folder.
function(spgpu_install part)
  foreach(target ${ARGN})
    string(REGEX REPLACE "^spgpu_" "" name ${target})
    string(REPLACE shared spgpu name ${name})
    set_target_properties(${target} PROPERTIES
      EXPORT_NAME ${name} INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
  endforeach()
  install(TARGETS ${ARGN} EXPORT spgpu-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT spgpu-${part} NAMESPACE spgpu:: DESTINATION ${package_folder})
endfunction()

spgpu_install(core spgpu_shared spgpu_static spgpu_classic)
target_include_directories(spgpu_classic INTERFACE $<INSTALL_INTERFACE:${header_folder}/classic>)
foreach(header algebra.h arrays.h batch.h dense.h eigen.h handle.h matrix.h preconditioner.h
               solver.h spgpu.h triangular.h callbacks.hpp detail.hpp eigen3_support.hpp matrix.hpp
               solver.hpp spgpu.hpp)
  install(FILES spgpu/${header} DESTINATION ${header_folder})
endforeach()
install(DIRECTORY spgpu/classic DESTINATION ${header_folder})
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

foreach(part cholmod mpi)
  if(TARGET spgpu_${part})
    spgpu_install(${part} spgpu_${part})
    install(FILES spgpu/${part}.h DESTINATION ${header_folder})
  endif()
endforeach()
if(TARGET spgpu_petsc)
  set_target_properties(spgpu_petsc PROPERTIES
    INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS spgpu_petsc LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY interfaces/petsc interfaces/fortran/psblas DESTINATION ${CMAKE_INSTALL_DATADIR}/spgpu)
install(FILES cmake/fortran.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/spgpu/psblas)
if(TARGET spgpu_cholmod)
  install(FILES spgpu/klu.h DESTINATION ${header_folder})
endif()

foreach(part fortran fortran_klu fortran_mpi psblas)
  if(TARGET spgpu_${part})
    spgpu_install(${part} spgpu_${part})
    target_include_directories(spgpu_${part} INTERFACE $<INSTALL_INTERFACE:${header_folder}/fortran>)
    # A module of gfortran's holds all that it takes from others, so the inner ones stay private,
    # but for those that the sources for PSBLAS use.
    set(wanted "\\.mod$")
    if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
      set(wanted "/(spgpu(_klu|_mpi|_c_calls|_constants|_errors|_objects)?|psb_spgpu_mod|psb_._spgpu_(mat|prec)_mod)\\.mod$")
    endif()
    install(DIRECTORY $<TARGET_PROPERTY:spgpu_${part},Fortran_MODULE_DIRECTORY>/
            DESTINATION ${header_folder}/fortran FILES_MATCHING REGEX ${wanted})
  endif()
endforeach()

if(TARGET spgpu_command)
  set_target_properties(spgpu_command PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS spgpu_command)
endif()

configure_package_config_file(cmake/spgpu-config.cmake.in spgpu-config.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(spgpu-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/spgpu-config.cmake ${PROJECT_BINARY_DIR}/spgpu-config-version.cmake
        DESTINATION ${package_folder})

set(pkgconfig_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${pkgconfig_folder}
           OUTPUT_VARIABLE to_headers)
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
# The toolkit's headers are not pedantic C. But -isystem on /usr/include would break C++.
set(cuda_flag "-isystem ")
if(cuda_headers IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
  set(cuda_flag -I)
endif()
list(TRANSFORM SPGPU_STATIC_NEEDS PREPEND -l OUTPUT_VARIABLE static_flags)
list(JOIN static_flags " " static_flags)
configure_file(cmake/spgpu.pc.in spgpu.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spgpu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME spgpu-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
