package kernel

import (
	"os"
	"syscall"
	"time"
)

// EndWithServer has the kernel shut itself down once the Jupyter server that started it is
// gone. A hub may kill a user's server, and the kernel and its gopls would then hold their
// memory for good. It does nothing for a kernel that was started to be independent.
func EndWithServer() {
	if os.Getenv("JPY_PARENT_PID") == "" {
		return
	}
	server := os.Getppid()
	go func() {
		for os.Getppid() == server {
			time.Sleep(time.Second)
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM) // a process may always signal itself
	}()
}
