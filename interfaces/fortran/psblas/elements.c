/* PSBLAS has functions for a CUDA vector's size, but none for its elements. Its own header says
 * where they are, which differs between its branches. */
#include <vectordev.h>

void* spgpuPsblasElements(const struct MultiVectDevice* vector);

void* spgpuPsblasElements(const struct MultiVectDevice* vector) {
  return vector->v_;
}
