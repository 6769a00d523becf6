# Tests run side by side, so threads that spin while they wait would starve each other.
add_test(NAME Python.Package
         COMMAND ${Python_EXECUTABLE} -B -m pytest -p no:cacheprovider -rs ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Python.Package PROPERTIES
  LABELS python ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")
