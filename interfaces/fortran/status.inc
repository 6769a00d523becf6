! The last two arguments of every procedure that can fail.
integer, intent(out), optional :: stat
character(*), intent(inout), optional :: errmsg
