find_package(CLI11 2 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# Results name the commit, which can change without CMake running again.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(spgpu_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS ${commit_source})

add_executable(spgpu_command
  arguments.cpp
  bench/bench.cpp
  bench/bench_report.cpp
  bench/operations.cpp
  destinations.cpp
  device.cpp
  eigen.cpp
  facts.cpp
  info.cpp
  main.cpp
  multiply.cpp
  report/bench_table.cpp
  report/chart.cpp
  report/csv.cpp
  report/page.cpp
  report/portrait.cpp
  report/solves_figure.cpp
  report/text.cpp
  report/timings.cpp
  solve.cpp
  solve_monitor.cpp
  solve_settings.cpp
  sources.cpp
  suggestion.cpp
  ${commit_source})
add_dependencies(spgpu_command spgpu_commit)
spgpu_apply_settings(spgpu_command)
# Compiling fmt and the JSON library for each file, or optimising them hard, would take minutes.
set_target_properties(spgpu_command PROPERTIES OUTPUT_NAME spgpu UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(main.cpp ${commit_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(spgpu_command PRIVATE -O1)
target_link_libraries(spgpu_command PRIVATE
  spgpu_bench CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
