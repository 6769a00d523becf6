find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(spgpu_python NB_DOMAIN spgpu NB_SUPPRESS_WARNINGS
  core/call.cpp core/matrices.cpp core/memory.cpp core/module.cpp core/solvers.cpp)
spgpu_apply_settings(spgpu_python)
target_link_libraries(spgpu_python PRIVATE spgpu_shared OpenMP::OpenMP_CXX)
set(package ${CMAKE_CURRENT_BINARY_DIR}/spgpu)
set_target_properties(spgpu_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN")

# The build folder holds the package as a wheel does, in links.
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/spgpu spgpu/*py*)
list(REMOVE_ITEM sources __pycache__)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/spgpu/${source} ${package}/${source} SYMBOLIC)
endforeach()
foreach(library spgpu_shared spgpu_cholmod)
  if(NOT TARGET ${library})
    continue()
  endif()
  set(name $<TARGET_SONAME_FILE_NAME:${library}>)
  add_dependencies(spgpu_python ${library})
  add_custom_command(TARGET spgpu_python POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:${library}> ${package}/${name})
  if(SKBUILD)
    set_target_properties(${library} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
    target_link_options(${library} PRIVATE -s)
    install(FILES $<TARGET_FILE:${library}> DESTINATION spgpu RENAME ${name})
  endif()
endforeach()

if(SKBUILD)
  install(TARGETS spgpu_python DESTINATION spgpu)
  set_target_properties(spgpu_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
