# A script: none of the BINARIES looks for libraries in the current folder, and each looks in
# FOLDER, if that is given.
cmake_minimum_required(VERSION 3.25)

foreach(binary ${BINARIES})
  execute_process(COMMAND readelf -d ${binary} OUTPUT_VARIABLE section COMMAND_ERROR_IS_FATAL ANY)
  set(entries)
  if(section MATCHES "PATH\\)[^\n]*\\[([^\n]*)\\]")
    set(run_path "${CMAKE_MATCH_1}")
    if(":${run_path}:" MATCHES ":[^/$]")
      message(FATAL_ERROR "${binary} has an empty or relative entry in its run path")
    endif()
    string(REPLACE ":" ";" entries "${run_path}")
  endif()
  if(DEFINED FOLDER AND NOT FOLDER IN_LIST entries)
    message(FATAL_ERROR "${binary} does not have ${FOLDER} in its run path")
  endif()
endforeach()
