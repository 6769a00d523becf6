! scripts/bind_fortran.py writes this file from the headers in spgpu/.
module spgpu_constants
  implicit none

  integer, parameter :: spgpu_index_32 = 32
  integer, parameter :: spgpu_index_64 = 64
  integer, parameter :: spgpu_dia_pitch_align_byte = 128
  integer, parameter :: spgpu_ell_pitch_align_byte = 128
  integer, parameter :: spgpu_hell_pitch_align_byte = 128
  integer, parameter :: spgpu_op_n = 0
  integer, parameter :: spgpu_op_t = 1
  integer, parameter :: spgpu_op_c = 2
  integer, parameter :: spgpu_status_success = 0
  integer, parameter :: spgpu_status_unsupported = 1
  integer, parameter :: spgpu_status_unspecified = 2
  integer, parameter :: spgpu_status_outofmemory = 3
  integer, parameter :: spgpu_status_invalid_argument = 4
  integer, parameter :: spgpu_status_io_error = 5
  integer, parameter :: spgpu_status_cuda_error = 6
  integer, parameter :: spgpu_status_not_prepared = 7
  integer, parameter :: spgpu_status_not_converged = 8
  integer, parameter :: spgpu_status_breakdown = 9
  integer, parameter :: spgpu_device_host = -1
  integer, parameter :: spgpu_device_auto = -2
  integer, parameter :: spgpu_values_int = 0
  integer, parameter :: spgpu_values_float = 1
  integer, parameter :: spgpu_values_double = 2
  integer, parameter :: spgpu_values_complex_float = 3
  integer, parameter :: spgpu_values_complex_double = 4
  integer, parameter :: spgpu_col_major = 0
  integer, parameter :: spgpu_row_major = 1
  integer, parameter :: spgpu_stop_converged = 0
  integer, parameter :: spgpu_stop_iterations = 1
  integer, parameter :: spgpu_stop_stagnation = 2
  integer, parameter :: spgpu_stop_monitor = 3
  integer, parameter :: spgpu_stop_breakdown = 4
  integer, parameter :: spgpu_stop_indefinite = 5
  integer, parameter :: spgpu_stop_not_finite = 6
  integer, parameter :: spgpu_stop_divergence = 7
  integer, parameter :: spgpu_stop_inconsistent = 8
  integer, parameter :: spgpu_stop_rounding = 9
  integer, parameter :: spgpu_stop_singular = 10
  integer, parameter :: spgpu_version_major = 1
  integer, parameter :: spgpu_version_minor = 1
  integer, parameter :: spgpu_version_patch = 0
  integer, parameter :: spgpu_lower = 0
  integer, parameter :: spgpu_upper = 1
  integer, parameter :: spgpu_diagonal_stored = 0
  integer, parameter :: spgpu_diagonal_unit = 1
end module spgpu_constants
