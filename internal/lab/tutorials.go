package lab

import (
	"io/fs"
	"os"
	"path/filepath"

	source "github.com/tnkit/tnkit"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// tutorialDir is the folder of the tutorials within the source.
const tutorialDir = "notebooks"

// Workspace returns the folder to open in JupyterLab, with the tutorials in it.
// That is dir if it is given; otherwise the clone's own tutorials or, outside a
// clone, tnkit-notebooks in the user's home. Files that exist are left alone.
func Workspace(dir string) (string, error) {
	if dir == "" {
		if clone := Clone(); clone != "" {
			return filepath.Join(clone, tutorialDir), nil
		}
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(home, "tnkit-notebooks")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	names, err := fs.Glob(source.Files, tutorialDir+"/*")
	for _, name := range names {
		target := filepath.Join(dir, filepath.Base(name))
		if _, missing := os.Lstat(target); missing != nil && err == nil {
			content, _ := source.Files.ReadFile(name) // embedded files can always be read
			err = atomicfile.WriteBytes(target, content)
		}
	}
	return dir, err
}

// FirstTutorial returns the name of the tutorial to begin with, or "" if dir lacks it.
func FirstTutorial(dir string) string {
	if names, _ := fs.Glob(os.DirFS(dir), "01-*.ipynb"); len(names) > 0 { // the pattern is well formed
		return names[0]
	}
	return ""
}
