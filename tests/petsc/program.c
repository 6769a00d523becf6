/* An ordinary PETSc program, which knows nothing of spgpu. It solves with a grid of springs, again
 * with new values, once transposed, and again with one more pair of entries. Then it prints the
 * most iterations and the greatest error, or the reason for a failure. */
#include <petscksp.h>

typedef struct {
  PetscInt side;
  PetscInt block; /* The unknowns of a node. */
  PetscReal wind;
  PetscBool isFree; /* Fixed nowhere, so that the constants are a null space. */
} Grid;

static PetscErrorCode addSpring(Mat a, const Grid* grid, PetscInt node, PetscInt other,
                                PetscReal weight) {
  for (PetscInt unknown = 0; unknown < grid->block; ++unknown) {
    const PetscInt row = node * grid->block + unknown;
    PetscCall(MatSetValue(a, row, row, weight, ADD_VALUES));
    if (other >= 0)
      PetscCall(MatSetValue(a, row, other * grid->block + unknown, -weight, ADD_VALUES));
  }
  return 0;
}

static PetscErrorCode assemble(Mat a, const Grid* grid, PetscReal stiffness, PetscBool hasBrace) {
  const PetscInt side = grid->side;
  const PetscInt last = side * side - 1;
  PetscInt first = 0;
  PetscInt end = 0;
  PetscCall(MatGetOwnershipRange(a, &first, &end));
  PetscCall(MatZeroEntries(a));
  for (PetscInt node = first / grid->block; node < end / grid->block; ++node) {
    const PetscInt others[] = {node % side > 0 ? node - 1 : -1,
                               node % side < side - 1 ? node + 1 : -1, node - side,
                               node + side <= last ? node + side : -1};
    const PetscReal weights[] = {1 + grid->wind, 1, stiffness, stiffness};
    for (int way = 0; way < 4; ++way) {
      if (others[way] >= 0 || !grid->isFree)
        PetscCall(addSpring(a, grid, node, others[way], weights[way]));
    }
    if (hasBrace && (node == 0 || node == last))
      PetscCall(addSpring(a, grid, node, last - node, 1));
  }
  PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode createMatrix(const Grid* grid, Mat* a) {
  const PetscInt rows = grid->side * grid->side * grid->block;
  PetscCall(MatCreate(PETSC_COMM_WORLD, a));
  PetscCall(MatSetSizes(*a, PETSC_DECIDE, PETSC_DECIDE, rows, rows));
  PetscCall(MatSetBlockSize(*a, grid->block));
  PetscCall(MatSetFromOptions(*a));
  PetscCall(MatSeqAIJSetPreallocation(*a, 6, NULL));
  PetscCall(MatMPIAIJSetPreallocation(*a, 6, NULL, 6, NULL));
  PetscCall(MatSetUp(*a));
  PetscCall(MatSetOption(*a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  return assemble(*a, grid, 1, PETSC_FALSE);
}

static PetscErrorCode giveHints(KSP ksp, Mat a, const Grid* grid) {
  PetscBool hasPoints = PETSC_FALSE;
  PetscBool hasModes = PETSC_FALSE;
  PetscInt first = 0;
  PetscInt end = 0;
  Vec points = NULL;
  PetscScalar* places = NULL;
  MatNullSpace space = NULL;
  PC pc = NULL;
  PetscCall(PetscOptionsHasName(NULL, NULL, "-coordinates", &hasPoints));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-modes", &hasModes));
  if (grid->isFree) {
    PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &space));
    PetscCall(MatSetNullSpace(a, space));
  } else if (hasPoints || hasModes) { /* A node then has two unknowns. */
    PetscCall(MatCreateVecs(a, &points, NULL));
    PetscCall(VecGetOwnershipRange(points, &first, &end));
    PetscCall(VecGetArray(points, &places));
    for (PetscInt row = first; row < end; ++row) {
      const PetscInt place = row % 2 ? row / 2 / grid->side : row / 2 % grid->side;
      places[row - first] = place;
    }
    PetscCall(KSPGetPC(ksp, &pc));
    if (hasPoints) PetscCall(PCSetCoordinates(pc, 2, (end - first) / 2, (PetscReal*)places));
    PetscCall(VecRestoreArray(points, &places));
    if (hasModes) PetscCall(MatNullSpaceCreateRigidBody(points, &space));
    if (hasModes) PetscCall(MatSetNearNullSpace(a, space));
  }
  PetscCall(VecDestroy(&points));
  return MatNullSpaceDestroy(&space);
}

/* For a known solution. The iterations and the error only grow. */
static PetscErrorCode solve(KSP ksp, Mat a, PetscBool isTransposed, PetscInt* most,
                            PetscReal* worst) {
  Vec known = NULL;
  Vec b = NULL;
  Vec x = NULL;
  MatNullSpace space = NULL;
  PetscInt iterations = 0;
  PetscReal error = 0;
  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  PetscCall(MatCreateVecs(a, &known, &b));
  PetscCall(VecDuplicate(known, &x));
  PetscCall(VecSetRandom(known, NULL));
  PetscCall(MatGetNullSpace(a, &space));
  if (space) PetscCall(MatNullSpaceRemove(space, known));
  PetscCall((isTransposed ? MatMultTranspose : MatMult)(a, known, b));
  PetscCall((isTransposed ? KSPSolveTranspose : KSPSolve)(ksp, b, x));
  PetscCall(KSPGetConvergedReason(ksp, &reason));
  PetscCall(KSPGetIterationNumber(ksp, &iterations));
  if (reason < 0) {
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "reason: %s\n", KSPConvergedReasons[reason]));
  } else {
    PetscCall(VecAXPY(x, -1, known));
    PetscCall(VecNorm(x, NORM_INFINITY, &error));
  }
  *most = PetscMax(*most, iterations);
  *worst = reason < 0 || error != error ? PETSC_MAX_REAL : PetscMax(*worst, error);
  PetscCall(VecDestroy(&known));
  PetscCall(VecDestroy(&b));
  return VecDestroy(&x);
}

int main(int argc, char** argv) {
  Grid grid = {60, 1, 0, PETSC_FALSE};
  Mat a = NULL;
  KSP ksp = NULL;
  PetscInt iterations = 0;
  PetscInt limit = 0;
  PetscReal error = 0;
  PetscBool startsBadly = PETSC_FALSE;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-side", &grid.side, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-block", &grid.block, NULL));
  PetscCall(PetscOptionsGetReal(NULL, NULL, "-wind", &grid.wind, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-limit", &limit, NULL));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-free", &grid.isFree));
  PetscCall(PetscOptionsHasName(NULL, NULL, "-start_badly", &startsBadly));
  PetscCall(createMatrix(&grid, &a));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
  PetscCall(KSPSetOperators(ksp, a, a));
  PetscCall(KSPSetTolerances(ksp, 1e-10, PETSC_DEFAULT, PETSC_DEFAULT, 200));
  PetscCall(KSPSetFromOptions(ksp));
  PetscCall(giveHints(ksp, a, &grid));
  if (startsBadly) {
    PetscInt ignoredIterations = 0;
    PetscReal ignoredError = 0;
    PetscCall(assemble(a, &grid, -1, PETSC_FALSE)); /* Its diagonal is zero. */
    PetscCall(solve(ksp, a, PETSC_FALSE, &ignoredIterations, &ignoredError));
    PetscCall(assemble(a, &grid, 1, PETSC_FALSE));
    /* A KSP fails once more by its old reason, whatever the PC. */
    PetscCall(solve(ksp, a, PETSC_FALSE, &ignoredIterations, &ignoredError));
  }
  PetscCall(solve(ksp, a, PETSC_FALSE, &iterations, &error));
  PetscCall(assemble(a, &grid, 1.5, PETSC_FALSE));
  PetscCall(solve(ksp, a, PETSC_FALSE, &iterations, &error));
  if (!grid.isFree) PetscCall(solve(ksp, a, PETSC_TRUE, &iterations, &error));
  PetscCall(KSPViewFromOptions(ksp, NULL, "-view_after_new_values"));
  PetscCall(assemble(a, &grid, 1, PETSC_TRUE));
  PetscCall(solve(ksp, a, PETSC_FALSE, &iterations, &error));
  PetscCall(PetscPrintf(
      PETSC_COMM_WORLD, "%s: at most %" PetscInt_FMT " iterations, an error of %g\n",
      iterations <= limit && error < 1e-5 ? "solved" : "missed", iterations, (double)error));
  PetscCall(KSPDestroy(&ksp));
  PetscCall(MatDestroy(&a));
  return PetscFinalize();
}
