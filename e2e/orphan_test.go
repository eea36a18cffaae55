package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAKernelEndsWithItsServer(t *testing.T) {
	path := newNotebook(t, `%%
os.WriteFile("ids", fmt.Appendln(nil, os.Getenv("JPY_PARENT_PID"), os.Getppid(), os.Getpid()), 0o600)
time.Sleep(time.Hour)`)
	u := newUser(t)
	printed, _ := u.start(u.program, "run", path)
	var server, kernel, cell int
	eventually(t, func() bool {
		ids, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "ids")) // it is not there at first
		_, err := fmt.Sscanln(string(ids), &server, &kernel, &cell)
		return err == nil
	}, "the cell to start:", printed)
	if err := syscall.Kill(server, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	ended := func(id int) bool { return syscall.Kill(id, 0) != nil }
	eventually(t, func() bool { return ended(kernel) && ended(cell) }, "the kernel and its cell to end")
}
