package kernel

import (
	"os"
	"strings"
)

// ApplyDebugLines puts a cell's //go:debug lines into GODEBUG until undo is
// called. The compiler heeds them only above the package clause, which a cell lacks.
func ApplyDebugLines(lines []string) (undo func()) {
	var settings []string
	for _, line := range lines {
		if setting, ok := strings.CutPrefix(line, "//go:debug "); ok {
			settings = append(settings, strings.TrimSpace(setting))
		}
	}
	if len(settings) == 0 {
		return func() {}
	}
	old, wasSet := os.LookupEnv("GODEBUG")
	if wasSet {
		settings = append(settings, old) // the environment wins, as it does over a compiled setting
	}
	// Changing the environment fails only for a malformed name.
	_ = os.Setenv("GODEBUG", strings.Join(settings, ","))
	return func() {
		if wasSet {
			_ = os.Setenv("GODEBUG", old)
		} else {
			_ = os.Unsetenv("GODEBUG")
		}
	}
}
