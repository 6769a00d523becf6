add_executable(petsc_program program.c)
spgpu_apply_settings(petsc_program)
target_link_libraries(petsc_program PRIVATE PkgConfig::PETSC MPI::MPI_C m)
add_dependencies(petsc_program spgpu_petsc)

# Its output must match `expected`. It runs on a GPU if there is one.
function(spgpu_add_petsc_test name expected options)
  separate_arguments(options)
  foreach(ranks ${ARGN})
    spgpu_add_mpi_test(Petsc.${name}/${ranks} ${ranks} petsc_program
                       -dll_append $<TARGET_FILE:spgpu_petsc> -pc_type spgpu ${options})
    set_tests_properties(Petsc.${name}/${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endforeach()
endfunction()

set(amg "-pc_spgpu_preconditioner amg")
set(view -view_after_new_values)
spgpu_add_petsc_test(NeedsNoOptions "type: spgpu.*builds: 2.*solved" "${view} -limit 25" 1 2 3)
spgpu_add_petsc_test(MultigridSpansTheRanks "sweeps: 3.*solved"
  "${view} -side 250 -limit 20 -ksp_type cg ${amg} -pc_spgpu_amg_sweeps 3" 1 3)
spgpu_add_petsc_test(SolvesTransposed "solved" "-wind 2 -limit 30 ${amg}" 1 2)
spgpu_add_petsc_test(DoesTheWholeSolve "method: .*solved"
  "${view} -wind 1 -limit 1 -ksp_type preonly -pc_spgpu_solve -pc_spgpu_rtol 1e-11" 1 3)
spgpu_add_petsc_test(TakesBlocksAndCoordinates "near-null-vectors: 3.*unknowns-per-node: 2.*solved"
  "${view} -mat_type baij -block 2 -coordinates -limit 30 ${amg}" 1 2)
spgpu_add_petsc_test(TakesANearNullSpace "near-null-vectors: 3.*solved"
  "${view} -block 2 -modes -limit 30 ${amg}" 1 3)
spgpu_add_petsc_test(TakesOneTriangle "solved" "-side 20 -mat_type sbaij -limit 25" 1 2)
spgpu_add_petsc_test(TakesANullSpace "solved" "-free -ksp_type cg -limit 30" 1 2)
spgpu_add_petsc_test(RecoversFromAFailedSetUp "reason: DIVERGED_PC_FAILED.*solved"
  "-start_badly -limit 25 ${amg}" 1 2)
spgpu_add_petsc_test(ReportsAFailedSolve "reason: DIVERGED_PC_FAILED.*failure: .*limit of iterations"
  "${view} -ksp_type preonly -pc_spgpu_solve -pc_spgpu_max_iterations 2 ${amg}" 1 2)
spgpu_add_petsc_test(TakesTheOptionsOfAllLevels "preconditioner: chebyshev.*solved"
  "${view} -limit 30 -pc_type gamg -mg_levels_pc_type spgpu -mg_levels_pc_spgpu_preconditioner chebyshev" 1)
spgpu_add_petsc_test(RefusesAnUnknownOption "PETSC ERROR: .*amg-sweps" "-pc_spgpu_amg_sweps 2" 1)
