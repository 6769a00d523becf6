! The classic C converters, which work on the host.
module spgpu_c_converters
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    integer(c_int) function c_ell_pitch(rows) bind(c, name="computeEllAllocPitch")
      import
      integer(c_int), value :: rows
    end function

    integer(c_int) function c_dia_pitch(rows) bind(c, name="computeDiaAllocPitch")
      import
      integer(c_int), value :: rows
    end function

    integer(c_int) function c_hack_count(hack_size, rows) bind(c, name="getHdiaHacksCount")
      import
      integer(c_int), value :: hack_size, rows
    end function

    subroutine c_row_lengths(lengths, longest, rows, nnz, row_indices, base) &
      bind(c, name="computeEllRowLenghts")
      import
      integer(c_int), intent(inout) :: lengths(*)
      integer(c_int), intent(out) :: longest
      integer(c_int), value :: rows, nnz, base
      integer(c_int), intent(in) :: row_indices(*)
    end subroutine

    subroutine c_coo_to_ell(values, ell_columns, values_pitch, columns_pitch, longest, ell_base, &
                            rows, nnz, row_indices, columns, coo_values, base, values_type) &
      bind(c, name="cooToEll")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: ell_columns(*)
      integer(c_int), value :: values_pitch, columns_pitch, longest, ell_base, rows, nnz, base, &
        values_type
      integer(c_int), intent(in) :: row_indices(*), columns(*)
      type(*), intent(in) :: coo_values(*)
    end subroutine

    subroutine c_ell_to_oell(row_map, values, columns, lengths, old_values, old_columns, &
                             old_lengths, values_pitch, columns_pitch, rows, values_type) &
      bind(c, name="ellToOell")
      import
      integer(c_int), intent(inout) :: row_map(*), columns(*), lengths(*)
      type(*), intent(inout) :: values(*)
      type(*), intent(in) :: old_values(*)
      integer(c_int), intent(in) :: old_columns(*), old_lengths(*)
      integer(c_int), value :: values_pitch, columns_pitch, rows, values_type
    end subroutine

    subroutine c_hell_height(height, hack_size, rows, lengths) bind(c, name="computeHellAllocSize")
      import
      integer(c_int), intent(out) :: height
      integer(c_int), value :: hack_size, rows
      integer(c_int), intent(in) :: lengths(*)
    end subroutine

    subroutine c_ell_to_hell(values, columns, hack_offsets, hack_size, ell_values, ell_columns, &
                             values_pitch, columns_pitch, lengths, rows, values_type) &
      bind(c, name="ellToHell")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: columns(*), hack_offsets(*)
      integer(c_int), value :: hack_size, values_pitch, columns_pitch, rows, values_type
      type(*), intent(in) :: ell_values(*)
      integer(c_int), intent(in) :: ell_columns(*), lengths(*)
    end subroutine

    integer(c_int) function c_diagonal_count(rows, cols, nnz, row_indices, columns) &
      bind(c, name="computeDiaDiagonalsCount")
      import
      integer(c_int), value :: rows, cols, nnz
      integer(c_int), intent(in) :: row_indices(*), columns(*)
    end function

    subroutine c_coo_to_dia(values, offsets, pitch, diagonals, rows, cols, nnz, row_indices, &
                            columns, coo_values, base, values_type) bind(c, name="coo2dia")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: offsets(*)
      integer(c_int), value :: pitch, diagonals, rows, cols, nnz, base, values_type
      integer(c_int), intent(in) :: row_indices(*), columns(*)
      type(*), intent(in) :: coo_values(*)
    end subroutine

    subroutine c_hacks_of_dia(height, hack_offsets, hack_size, dia_values, pitch, diagonals, &
                              rows, values_type) bind(c, name="computeHdiaHackOffsets")
      import
      integer(c_int), intent(out) :: height
      integer(c_int), intent(inout) :: hack_offsets(*)
      integer(c_int), value :: hack_size, pitch, diagonals, rows, values_type
      type(*), intent(in) :: dia_values(*)
    end subroutine

    subroutine c_dia_to_hdia(values, offsets, hack_offsets, hack_size, dia_values, dia_offsets, &
                             pitch, diagonals, rows, values_type) bind(c, name="diaToHdia")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: offsets(*)
      integer(c_int), intent(in) :: hack_offsets(*), dia_offsets(*)
      integer(c_int), value :: hack_size, pitch, diagonals, rows, values_type
      type(*), intent(in) :: dia_values(*)
    end subroutine

    subroutine c_hacks_of_coo(height, hack_offsets, hack_size, rows, cols, nnz, row_indices, &
                              columns, base) bind(c, name="computeHdiaHackOffsetsFromCoo")
      import
      integer(c_int), intent(out) :: height
      integer(c_int), intent(inout) :: hack_offsets(*)
      integer(c_int), value :: hack_size, rows, cols, nnz, base
      integer(c_int), intent(in) :: row_indices(*), columns(*)
    end subroutine

    subroutine c_coo_to_hdia(values, offsets, hack_offsets, hack_size, rows, cols, nnz, &
                             row_indices, columns, coo_values, base, values_type) &
      bind(c, name="cooToHdia")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: offsets(*)
      integer(c_int), intent(in) :: hack_offsets(*), row_indices(*), columns(*)
      integer(c_int), value :: hack_size, rows, cols, nnz, base, values_type
      type(*), intent(in) :: coo_values(*)
    end subroutine

    subroutine c_bcoo_to_bhdia(values, offsets, hack_offsets, hack_size, rows, cols, nnz, &
                               row_indices, columns, coo_values, base, values_type, block_size) &
      bind(c, name="bcooToBhdia")
      import
      type(*), intent(inout) :: values(*)
      integer(c_int), intent(inout) :: offsets(*)
      integer(c_int), intent(in) :: hack_offsets(*), row_indices(*), columns(*)
      integer(c_int), value :: hack_size, rows, cols, nnz, base, values_type, block_size
      type(*), intent(in) :: coo_values(*)
    end subroutine

    integer(c_int) function c_block_count(block_rows, block_cols, row_indices, columns, nnz) &
      bind(c, name="computeBcooSize")
      import
      integer(c_int), value :: block_rows, block_cols, nnz
      integer(c_int), intent(in) :: row_indices(*), columns(*)
    end function

    subroutine c_coo_to_bcoo(rows_of_blocks, columns_of_blocks, blocks, block_rows, block_cols, &
                             row_indices, columns, coo_values, nnz, values_type) &
      bind(c, name="cooToBcoo")
      import
      integer(c_int), intent(inout) :: rows_of_blocks(*), columns_of_blocks(*)
      type(*), intent(inout) :: blocks(*)
      integer(c_int), value :: block_rows, block_cols, nnz, values_type
      integer(c_int), intent(in) :: row_indices(*), columns(*)
      type(*), intent(in) :: coo_values(*)
    end subroutine
  end interface
end module spgpu_c_converters
