# A script: none of the BINARIES looks for libraries in the current folder.
cmake_minimum_required(VERSION 3.25)

foreach(binary ${BINARIES})
  execute_process(COMMAND readelf -d ${binary} OUTPUT_VARIABLE section COMMAND_ERROR_IS_FATAL ANY)
  if(section MATCHES "PATH\\)[^\n]*\\[([^\n]*)\\]")
    if(":${CMAKE_MATCH_1}:" MATCHES ":[^/$]")
      message(FATAL_ERROR "${binary} has an empty or relative entry in its run path")
    endif()
  endif()
endforeach()
