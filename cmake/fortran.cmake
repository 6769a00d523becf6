# Fortran has no templates, so a source that ends in .in is stamped once for each kind of value.

# Appends the stamped copies of `template` to the list `output`. The arguments after it are kinds.
function(spgpu_stamp output template)
  set(s S float "real(c_float)" s)
  set(d D double "real(c_double)" d)
  set(c C complex_float "complex(c_float_complex)" s)
  set(z Z complex_double "complex(c_double_complex)" d)
  cmake_path(GET template STEM stem)
  foreach(kind ${ARGN})
    set(ARRAY spgpu_array_${kind})
    if(kind MATCHES "^int")
      set(X I)
      set(VALUE "integer(c_${kind}_t)")
    else()
      set(facts ${${kind}})
      list(POP_FRONT facts X name VALUE real_kind)
      list(GET ${real_kind} 2 REAL)
      set(CODE spgpu_values_${name})
    endif()
    # A real kind has one call where a complex kind has two.
    set(names dot ger ger)
    if(VALUE MATCHES "^complex")
      set(names dotu geru gerc)
    endif()
    list(POP_FRONT names DOTU GERU GERC)
    configure_file(${template} ${stem}_${kind}.f90 @ONLY)
    list(APPEND ${output} ${CMAKE_CURRENT_BINARY_DIR}/${stem}_${kind}.f90)
  endforeach()
  set(${output} ${${output}} PARENT_SCOPE)
endfunction()

function(spgpu_apply_fortran_settings target)
  spgpu_apply_settings(${target})
  set_target_properties(${target} PROPERTIES
    Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}_modules)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/${target}_modules>)
  # Several threads may be in one procedure, so no local array may be static.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018 -frecursive -Wall -Wextra
      $<$<BOOL:${SPGPU_WARNINGS_AS_ERRORS}>:-Werror>>)
endfunction()
