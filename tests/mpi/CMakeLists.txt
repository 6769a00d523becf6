add_executable(mpi_tests
  divided.cpp
  faults_test.cpp
  growth_test.cpp
  main.cpp
  multigrid_test.cpp
  objects_test.cpp
  products_test.cpp
  solves_test.cpp
  traffic_test.cpp
  transfer_test.cpp)
spgpu_apply_settings(mpi_tests)
target_compile_options(mpi_tests PRIVATE -O1)
target_link_libraries(mpi_tests PRIVATE spgpu_mpi_objects failing_allocators test_support)

foreach(ranks 1 2 3 4)
  foreach(backend host gpu)
    spgpu_add_mpi_test(Mpi.Generated/${backend}_${ranks} ${ranks} mpi_tests
                       --gtest_brief=1 --gtest_filter=*/${backend}*-MpiCollection.*:MpiGrowth.*)
    spgpu_add_mpi_test(Mpi.Collection/${backend}_${ranks} ${ranks} mpi_tests
                       --gtest_brief=1 --gtest_filter=MpiCollection.*/${backend})
  endforeach()
endforeach()

foreach(ranks RANGE 2 8)
  foreach(backend host gpu)
    spgpu_add_mpi_test(Mpi.Growth/${backend}_${ranks} ${ranks} mpi_tests
                       --gtest_brief=1 --gtest_filter=MpiGrowth.*/${backend})
  endforeach()
endforeach()
