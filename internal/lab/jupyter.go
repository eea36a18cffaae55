package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// The private JupyterLab. conda-forge does not keep pace with every patch
// release, so there only the minor release is pinned.
var (
	pipPackages = []string{"jupyterlab==4.6.7", "jupyter_server==2.21.3", "nbclient==0.11.0", "nbconvert==7.18.0",
		"nbformat==5.11.1"}
	condaPackages = []string{"python=3.12", "jupyterlab=4.6", "nbclient", "nbconvert-core", "pip"}
)

// pythons are the programs that may be able to make a virtual environment.
var pythons = []string{"python3", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10"}

var errNoPython = errors.New("JupyterLab needs Python: install Python 3.10 or newer with its venv module " +
	"(on Debian and Ubuntu, the package python3-venv), or micromamba or conda")

// labVersion returns the version of JupyterLab that python has, or "" if it
// lacks JupyterLab 4 or what runs notebooks.
func labVersion(ctx context.Context, python string) string {
	cmd := command(ctx, python, "-c", `from importlib.metadata import version
print([version(name) for name in ("nbclient", "nbconvert", "jupyterlab")][-1])`)
	cmd.Dir = "/" // Python imports from its working folder first
	version, err := output(cmd)
	var major int
	if _, scanErr := fmt.Sscanf(version, "%d.", &major); err != nil || scanErr != nil || major < 4 {
		return ""
	}
	return version
}

// usersJupyter returns the Python behind the JupyterLab on the PATH, or "" if there is none.
func usersJupyter(ctx context.Context) string {
	program, err := exec.LookPath("jupyter-lab")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return ""
	}
	for _, name := range []string{filepath.Join(filepath.Dir(program), "python"), "python3"} {
		if python, err := exec.LookPath(name); err == nil && labVersion(ctx, python) != "" {
			return python
		}
	}
	return ""
}

// privateJupyter is a Python environment with the pinned JupyterLab.
func (h *Home) privateJupyter() part {
	name := "jupyter-" + digest([]byte(strings.Join(slices.Concat(pipPackages, condaPackages), " ")))
	p := part{title: "JupyterLab", dir: h.partDir(name), file: filepath.Join("env", "bin", "python")}
	p.works = func(ctx context.Context) bool { return labVersion(ctx, p.path()) != "" }
	p.make = func(ctx context.Context) error {
		env := filepath.Join(p.dir, "env")
		pipErr := installWithPip(ctx, env)
		conda := findConda()
		if pipErr == nil || ctx.Err() != nil || conda == "" {
			return pipErr
		}
		h.say("pip cannot provide JupyterLab here; trying %s", conda)
		if err := os.RemoveAll(env); err != nil {
			return err
		}
		_, err := output(command(ctx, conda, append([]string{"create", "--yes", "--quiet", "--prefix", env,
			"--override-channels", "--channel", "conda-forge"}, condaPackages...)...))
		if err != nil && !errors.Is(pipErr, errNoPython) {
			err = errors.Join(pipErr, err)
		}
		return err
	}
	return p
}

// findConda returns a program that makes conda environments, or "".
func findConda() string {
	for _, conda := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(conda); err == nil {
			return conda
		}
	}
	return ""
}

// venvPython returns a Python that can make an environment for JupyterLab, or "".
func venvPython(ctx context.Context) string {
	const probe = "import sys, ensurepip; sys.exit(sys.version_info < (3, 10))"
	for _, python := range pythons {
		if command(ctx, python, "-I", "-c", probe).Run() == nil {
			return python
		}
	}
	return ""
}

func installWithPip(ctx context.Context, env string) error {
	python := venvPython(ctx)
	if python == "" {
		return errNoPython
	}
	if _, err := output(command(ctx, python, "-I", "-m", "venv", env)); err != nil {
		return err
	}
	_, err := output(pip(ctx, filepath.Join(env, "bin", "python"),
		append([]string{"install", "--no-user", "--no-compile", "--prefer-binary"}, pipPackages...)...))
	return err
}

func pip(ctx context.Context, python string, args ...string) *exec.Cmd {
	unattended := []string{"-m", "pip", "--quiet", "--no-input", "--disable-pip-version-check"}
	cmd := command(ctx, python, append(unattended, args...)...)
	cmd.Dir = "/"
	return cmd
}

// jupyter returns the Python of the user's JupyterLab, or else of the private one.
func (h *Home) jupyter(ctx context.Context) (python string, err error) {
	if python := usersJupyter(ctx); python != "" {
		return python, nil
	}
	private := h.privateJupyter()
	return private.path(), h.ensure(ctx, private)
}
