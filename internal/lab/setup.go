package lab

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tnkit/tnkit/internal/lab/kernel"
)

// Needs says which of the optional parts a command uses.
type Needs struct {
	// Jupyter is needed to serve or run notebooks.
	Jupyter bool
	// Editing is needed by a person at a notebook: completion, help, and
	// charts that come alive without the network.
	Editing bool
	// Command is the tnkit command, for cells that call it with "!tnkit". It may be empty.
	Command string
}

// Setup is a kernel that is ready to run.
type Setup struct {
	// Library is the folder that cells import tnkit from.
	Library string
	// Python is the interpreter that has Jupyter, if that was needed.
	Python string
	// Go, GoNB and Goimports are the programs that the kernel is made of.
	Go, GoNB, Goimports string

	home         *Home
	spareLibrary string // takes over if Library is a clone and is deleted
	gopls        string
	sheetReader  string
	echarts      string // "" if the script could not be had
	profile      string // first on Jupyter's search paths
}

// Prepare makes whatever is missing of the kernel and of needs. When nothing
// is, it takes a moment and asks the network nothing.
func (h *Home) Prepare(ctx context.Context, needs Needs) (*Setup, error) {
	builtIn := h.builtInLibrary()
	s := &Setup{home: h, Library: Clone(), spareLibrary: builtIn.dir}
	if s.Library == "" || needs.Editing {
		if err := h.ensure(ctx, builtIn); err != nil {
			return nil, err
		}
	}
	if s.Library == "" {
		s.Library = builtIn.dir
	}
	tools, err := findGo(ctx, s.Library)
	if err != nil {
		return nil, err
	}
	s.Go = tools.program

	// The compiler keeps the processors busy while the downloads wait.
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.prepareKernel(groupCtx, tools, needs) })
	group.Go(func() error { return s.prepareFrontEnd(groupCtx, needs) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	profileName := "profile-" + digest([]byte(s.Library+strconv.FormatBool(needs.Editing)))
	profile := part{title: "Jupyter's profile", dir: h.partDir(profileName)}
	profile.make = func(context.Context) error { return nil } // it is brought up to date at every start
	if err := h.ensure(ctx, profile); err != nil {
		return nil, err
	}
	s.profile = profile.dir
	if err := s.offerCommand(needs.Command); err != nil {
		return nil, err
	}
	return s, s.kernelSpec().write(filepath.Join(s.profile, "kernels", KernelName))
}

// commands is the folder that comes first on the cells' PATH.
func (s *Setup) commands() string { return filepath.Join(s.profile, "bin") }

// offerCommand copies the command for the cells. A link would not do, because
// "go run" deletes its program.
func (s *Setup) offerCommand(program string) error {
	if program == "" {
		return nil
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	copied := filepath.Join(s.commands(), "tnkit")
	if err := update(copied, content); err != nil {
		return err
	}
	return os.Chmod(copied, 0o755)
}

func (s *Setup) prepareKernel(ctx context.Context, tools toolchain, needs Needs) error {
	h := s.home
	parts := []part{h.gonb(tools), h.goimports(tools), h.sheetReader(tools)}
	s.GoNB, s.Goimports, s.sheetReader = parts[0].path(), parts[1].path(), parts[2].path()
	if needs.Editing {
		parts = append(parts, h.gopls(tools))
		s.gopls = parts[3].path()
	}
	for _, p := range parts {
		if err := h.ensure(ctx, p); err != nil {
			return err
		}
	}
	return h.step("compiling the library", 3*time.Second, func() error {
		return tools.run(ctx, slices.Concat([]string{"build"}, kernel.CellTags(tools.flags), cellPackages)...)
	})
}

func (s *Setup) prepareFrontEnd(ctx context.Context, needs Needs) (err error) {
	h, python := s.home, "python3"
	if needs.Jupyter {
		if s.Python, err = h.jupyter(ctx); err != nil {
			return err
		}
		python = s.Python
	}
	script := h.echartsScript(python)
	if needs.Editing {
		if err := h.ensure(ctx, script); err != nil && ctx.Err() == nil {
			h.say("%v", err)
			h.say("going on without ECharts: offline, interactive charts stay pictures")
		}
	}
	if script.whole(ctx) {
		s.echarts = script.path()
	}
	return ctx.Err()
}

// Script prepares to run a Python program with Jupyter at hand, where the
// kernel's name stands for this set-up whatever the user has registered.
func (s *Setup) Script(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	// Run from a file, the program does not import from the working folder.
	file := filepath.Join(s.profile, "script_"+digest([]byte(program))+".py")
	if err := update(file, []byte(program)); err != nil {
		return nil, err
	}
	cmd := command(ctx, s.Python, append([]string{file}, args...)...)
	cmd.Env = withEnv(prepend("JUPYTER_PATH", s.profile), prepend("JUPYTER_CONFIG_PATH", s.profile))
	return cmd, nil
}

// prepend returns the environment entry that puts dir first in a search path.
func prepend(variable, dir string) string {
	if rest := os.Getenv(variable); rest != "" {
		dir += string(filepath.ListSeparator) + rest
	}
	return variable + "=" + dir
}

// withEnv returns this program's environment with the entries set.
func withEnv(entries ...string) []string {
	return (&exec.Cmd{Env: append(os.Environ(), entries...)}).Environ() // which keeps the last of each name
}
