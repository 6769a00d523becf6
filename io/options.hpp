// What a user can say about a file that does not say it itself.
#pragma once

#include "runtime/option_table.hpp"

namespace spgpu {

enum class PetscMatrix { automatic, general, symmetric, hermitian };
/// Of the values that take 8 bytes.
enum class PetscValues { automatic, realDouble, complexFloat };

struct FileOptions {
  PetscMatrix petscMatrix = PetscMatrix::automatic;
  PetscValues petscValues = PetscValues::automatic;
};

const OptionTable<FileOptions>& fileOptionTable();

}  // namespace spgpu
