! scripts/bind_fortran.py writes this file from the headers in spgpu/.
module spgpu_c_klu_calls
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function spgpuEnableKlu(handle) bind(c, name="spgpuEnableKlu")
      import
      type(c_ptr), value :: handle
    end function
  end interface
end module spgpu_c_klu_calls
