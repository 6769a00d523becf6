! A descriptor's unknowns as the library numbers them: each rank's follow those of the rank before.
module psb_spgpu_numbering_mod
  use, intrinsic :: iso_c_binding, only: c_int64_t
  use psb_base_mod
  implicit none
  private
  public :: find_numbers

contains

  ! Collective. A row that overlaps has a place on each of its ranks, but its number is the owner's.
  subroutine find_numbers(desc, first, numbers, info)
    type(psb_desc_type), intent(inout) :: desc
    integer(c_int64_t), intent(out) :: first  ! Of the rank's places, counted from 1.
    integer(c_int64_t), allocatable, intent(out) :: numbers(:)  ! For each local column.
    integer(psb_ipk_), intent(out) :: info
    real(psb_dpk_), allocatable :: exchanged(:)  ! Every build of PSBLAS can send these.
    integer(psb_ipk_), allocatable :: counts(:)
    integer(psb_ipk_) :: rank, ranks, place
    call psb_info(desc%get_context(), rank, ranks)
    counts = [(merge(desc%get_local_rows(), 0_psb_ipk_, place == rank), place=0, ranks - 1)]
    call psb_sum(desc%get_context(), counts)
    first = 1 + sum(int(counts(:rank), c_int64_t))
    allocate (exchanged(desc%get_local_cols()))
    do place = 1, size(exchanged)
      exchanged(place) = real(first + place - 1, psb_dpk_)
    end do
    call psb_halo(exchanged, desc, info, data=psb_comm_mov_)
    if (info == psb_success_) call psb_halo(exchanged, desc, info)
    numbers = nint(exchanged, c_int64_t)
  end subroutine
end module psb_spgpu_numbering_mod
