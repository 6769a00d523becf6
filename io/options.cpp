#include "io/options.hpp"

namespace spgpu {

const OptionTable<FileOptions>& fileOptionTable() {
  static const OptionTable<FileOptions> table({
      choiceOption("petsc-matrix", &FileOptions::petscMatrix,
                   {"auto", "general", "symmetric", "hermitian"},
                   "What an upper triangle in a PETSc file stands for"),
      choiceOption("petsc-values", &FileOptions::petscValues, {"auto", "double", "complex-float"},
                   "What a PETSc file's values of 8 bytes are"),
  });
  return table;
}

}  // namespace spgpu
