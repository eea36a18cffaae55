package huge

import "syscall"

func advise(start, end uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE) // a hint, which changes no content
}
