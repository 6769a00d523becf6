# A script: the shared LIBRARY exports the functions of its PART of the HEADERS and nothing else,
# and needs no CUDA library to load.
cmake_minimum_required(VERSION 3.25)

set(headers ${HEADERS}/${PART}.h)
set(unwanted "libcu")
if(PART STREQUAL cholmod)
  list(APPEND headers ${HEADERS}/klu.h)
elseif(PART STREQUAL shared)
  file(GLOB_RECURSE headers ${HEADERS}/*.h)
  list(FILTER headers EXCLUDE REGEX "/(cholmod|klu|mpi).h$")
  set(unwanted "libcu|libmpi|libcholmod|libklu")
endif()
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "\n[a-z][A-Za-z_ *]* [A-Za-z0-9_]+\\(" found "${text}")
  list(TRANSFORM found REPLACE ".* ([A-Za-z0-9_]+)\\(" "\\1")
  list(APPEND declared ${found})
endforeach()

execute_process(COMMAND nm -D --defined-only --format=just-symbols ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(SORT declared)
list(SORT exported)
if(NOT declared OR NOT declared STREQUAL exported)
  message(FATAL_ERROR "declared: ${declared}\nexported: ${exported}")
endif()

execute_process(COMMAND readelf -d ${LIBRARY} OUTPUT_VARIABLE needs COMMAND_ERROR_IS_FATAL ANY)
if(needs MATCHES "NEEDED[^\n]*(${unwanted})")
  message(FATAL_ERROR "the library needs ${CMAKE_MATCH_1}")
endif()
