package limit

import (
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestARefusalGivesTheSizeAndTheRemedy(t *testing.T) {
	t.Setenv(variable, "4")
	if err := Memory(1e9, "a matrix", "use less"); err != nil {
		t.Fatal(err)
	}
	err := Memory(2e10, "a matrix", "use less")
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "20 GB and the limit is 4 GB; use less") {
		t.Fatalf("got %v, want the size and the remedy", err)
	}
	t.Setenv(variable, "32")
	if err := Memory(2e10, "a matrix", "use less"); err != nil {
		t.Fatal(err)
	}
	if bound := debug.SetMemoryLimit(-1); bound != 32e9 {
		t.Errorf("the garbage collector's bound is %d", bound)
	}
	t.Setenv(variable, "lots")
	if Memory(1, "a matrix", "use less") == nil {
		t.Fatal("a limit that is no number was accepted")
	}
}

func TestWhatIsHeldCountsAndGarbageDoesNot(t *testing.T) {
	t.Setenv(variable, "0.1")
	kept := make([]byte, 60e6)
	if err := Memory(60e6, "a copy", "use less"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("60 MB beside 60 MB fit in 100 MB: %v", err)
	}
	if err := Total(90e6, "the rows", "use less"); err != nil {
		t.Error(err)
	}
	runtime.KeepAlive(kept)
	if err := Memory(60e6, "a copy", "use less"); err != nil {
		t.Error(err)
	}
}

func TestTheDefaultFollowsWhatIsGranted(t *testing.T) {
	t.Setenv("MEM_LIMIT", "")
	t.Setenv("SLURM_MEM_PER_NODE", "")
	if machine := available(); machine < 3e8 || machine == assumedBytes {
		t.Errorf("the machine has %g bytes", machine)
	}
	t.Setenv("MEM_LIMIT", "300000000")
	t.Setenv(variable, "")
	current.bytes = 0
	if got, err := Bytes(); err != nil || got < 1.999e8 || got > 2.001e8 {
		t.Errorf("with 300 MB from JupyterHub the limit is %g (%v)", got, err)
	}
	t.Setenv("SLURM_MEM_PER_NODE", "100")
	if got := available(); got != 100<<20 {
		t.Errorf("with 100 MB from Slurm, %g bytes are available", got)
	}
}
