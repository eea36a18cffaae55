package limit

import (
	"errors"
	"strings"
	"testing"
)

func TestMemory(t *testing.T) {
	t.Setenv(variable, "")
	if err := Memory(1e9, "a matrix", "use less"); err != nil {
		t.Fatal(err)
	}
	err := Memory(2e10, "a matrix", "use less")
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "20 GB") || !strings.Contains(err.Error(), "use less") {
		t.Fatalf("got %v, want the size and the remedy", err)
	}
	t.Setenv(variable, "32")
	if err := Memory(2e10, "a matrix", "use less"); err != nil {
		t.Fatal(err)
	}
	t.Setenv(variable, "lots")
	if Memory(1, "a matrix", "use less") == nil {
		t.Fatal("a limit that is no number was accepted")
	}
}
