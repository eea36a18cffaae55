package lab

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tnkit/tnkit/internal/formats/xlsx/sheet"
	"github.com/tnkit/tnkit/internal/lab/echarts"
	"github.com/tnkit/tnkit/internal/system/atomicfile"
)

// KernelName is the name under which notebooks ask for the kernel.
const KernelName = "tnkit"

// kernelSpec is Jupyter's description of a kernel, the file kernel.json.
type kernelSpec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
	Metadata      struct {
		Ours bool `json:"tnkit"`
	} `json:"metadata"`
}

func (s *Setup) kernelSpec() kernelSpec {
	spec := kernelSpec{DisplayName: "Go (tnkit)", Language: "go", InterruptMode: "message", Env: map[string]string{}}
	spec.Metadata.Ours = true
	spec.Argv = []string{
		s.GoNB, "-go", s.Go, "-goimports", s.Goimports, "-gopls", s.gopls,
		"-library", s.Library, "-library", s.spareLibrary, "-commands", s.commands(),
		"-kernel", "{connection_file}", "-logtostderr=false", "-stderrthreshold=FATAL", "-log_file", os.DevNull,
	}
	spec.Env[sheet.ReaderEnv] = s.sheetReader
	if s.echarts != "" {
		spec.Env[echarts.FileEnv] = s.echarts
	}
	return spec
}

// write puts the description in dir with the ECharts script beside it, where
// every Jupyter server serves it without further configuration.
func (spec kernelSpec) write(dir string) error {
	if script := spec.Env[echarts.FileEnv]; script != "" {
		content, err := os.ReadFile(script)
		if err == nil {
			err = update(filepath.Join(dir, filepath.Base(script)), content)
		}
		if err != nil {
			return err
		}
	}
	content, err := json.MarshalIndent(spec, "", " ")
	if err != nil {
		return err
	}
	return update(filepath.Join(dir, "kernel.json"), content)
}

// update writes the file, with its folder, unless it has that content already.
func update(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

// userKernelDir returns where every Jupyter of this user looks for the kernel.
func userKernelDir() (string, error) {
	dir := os.Getenv("JUPYTER_DATA_DIR")
	if dir == "" {
		data, err := userDataDir()
		if err != nil {
			return "", err
		}
		if dir = filepath.Join(data, "jupyter"); runtime.GOOS == "darwin" {
			dir = filepath.Join(data, "Jupyter")
		}
	}
	return filepath.Join(dir, "kernels", KernelName), nil
}

var errForeignKernel = errors.New("holds a kernel that tnkit did not make; move it away and run \"tnkit install\"")

// registeredKernel reads the description in the user's kernel folder. The error
// is [fs.ErrNotExist] if there is none and errForeignKernel if it is not ours.
func registeredKernel() (dir string, spec kernelSpec, err error) {
	if dir, err = userKernelDir(); err != nil {
		return dir, spec, err
	}
	content, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if err == nil && (json.Unmarshal(content, &spec) != nil || !spec.Metadata.Ours) {
		err = fmt.Errorf("%s %w", dir, errForeignKernel)
	}
	return dir, spec, err
}

// Register makes the kernel known to every Jupyter of this user, and returns
// the folder of its description. It never replaces somebody else's kernel.
func (s *Setup) Register() (string, error) {
	dir, _, err := registeredKernel()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return dir, s.kernelSpec().write(dir)
}
