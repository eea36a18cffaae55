package atomicfile

import (
	"os"
	"strings"
)

// ExpandHome replaces a leading ~ by the user's home folder, as a shell does and a cell does not.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}
