program slice
  integer :: grid(2, 3) = reshape([11, 21, 12, 22, 13, 23], [2, 3])
  call show(grid(2, :))
contains
  subroutine show(row)
    integer, intent(in) :: row(:)
    print *, row
  end subroutine
end program
