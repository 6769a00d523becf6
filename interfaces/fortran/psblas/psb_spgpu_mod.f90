! The storage classes and the preconditioners of all four kinds.
module psb_spgpu_mod
  use psb_c_spgpu_mat_mod
  use psb_c_spgpu_prec_mod
  use psb_d_spgpu_mat_mod
  use psb_d_spgpu_prec_mod
  use psb_s_spgpu_mat_mod
  use psb_s_spgpu_prec_mod
  use psb_z_spgpu_mat_mod
  use psb_z_spgpu_prec_mod
  implicit none
end module psb_spgpu_mod
