#include "kernels/frontal/factor.cuh"
#include "kernels/frontal/solve.cuh"

namespace spgpu::cuda {

template void factorFronts(const Context&, const PivotedJob<double>&);
template void factorFronts(const Context&, const PivotedJob<ComplexDouble>&);
template void substitute(const Context&, const PivotedSubstitutionJob<double>&, Direction);
template void substitute(const Context&, const PivotedSubstitutionJob<ComplexDouble>&, Direction);

}  // namespace spgpu::cuda
