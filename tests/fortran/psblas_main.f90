! Uses PSBLAS's core_mod beside our module, which must leave no name ambiguous.
program psblas_main
  use checks
  use core_mod
  use psb_base_mod
  use psb_cuda_mod
  use psblas_ranks_test_c
  use psblas_ranks_test_d
  use psblas_ranks_test_s
  use psblas_ranks_test_z
  use psblas_test_c
  use psblas_test_d
  use psblas_test_s
  use psblas_test_z
  use spgpu
  implicit none
  type(psb_ctxt_type) :: context
  character(4) :: backend

  call open_handle()
  call expect(spgpu_success == spgpu_status_success .and. spgpu_type_double == spgpu_values_double, &
              "both sets of constants")
  call psb_init(context)
  call get_command_argument(1, backend)
  if (backend == "gpu") then
    call psb_cuda_init(context)
    call test_psblas_s(context)
    call test_psblas_d(context)
    call test_psblas_c(context)
    call test_psblas_z(context)
  end if
  call test_ranks_s(context)
  call test_ranks_d(context)
  call test_ranks_c(context)
  call test_ranks_z(context)
  if (backend == "gpu") call psb_cuda_exit()
  call psb_exit(context)
  call finish()
end program

! PSBLAS's complex CUDA vectors refer to these two, which no BLAS has.

complex(c_float_complex) function cdot(n, x, incx, y, incy)
  use, intrinsic :: iso_c_binding
  implicit none
  integer, intent(in) :: n, incx, incy
  complex(c_float_complex), intent(in) :: x(incx, n), y(incy, n)
  cdot = dot_product(x(1, :), y(1, :))
end function

complex(c_double_complex) function zdot(n, x, incx, y, incy)
  use, intrinsic :: iso_c_binding
  implicit none
  integer, intent(in) :: n, incx, incy
  complex(c_double_complex), intent(in) :: x(incx, n), y(incy, n)
  zdot = dot_product(x(1, :), y(1, :))
end function
