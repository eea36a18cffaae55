package huge

import "syscall"

func advise(start, end uintptr) {
	// This is a hint, which changes no content.
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
}
