#include "kernels/frontal/factor.cuh"
#include "kernels/frontal/solve.cuh"

namespace spgpu::cuda {

template void factorFronts(const Context&, const CholeskyJob<double>&);
template void factorFronts(const Context&, const CholeskyJob<ComplexDouble>&);
template void substitute(const Context&, const SubstitutionJob<double>&, Direction);
template void substitute(const Context&, const SubstitutionJob<ComplexDouble>&, Direction);

}  // namespace spgpu::cuda
