package lab

import (
	"context"
	"embed"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

//go:embed serve.py
var serveScript string

// labConfig tells charts to ask this server for ECharts, keeps JupyterLab from
// offering to fetch news or to rebuild itself, and gives completion more than a second.
//
//go:embed labconfig
var labConfig embed.FS

// ServeOptions adjusts [Setup.Serve].
type ServeOptions struct {
	// Open names a file of the folder to show first.
	Open string
	// Port is the port to listen on. Zero means Jupyter's usual one, or the next that is free.
	Port int
	// NoBrowser leaves opening the printed address to the user.
	NoBrowser bool
}

// Serve replaces this process with a JupyterLab on the folder dir, which
// listens on loopback alone and asks for a token. It returns only on failure.
func (s *Setup) Serve(dir string, opts ServeOptions) error {
	if err := walkSource(labConfig, ".", func(name string, content []byte) error {
		return update(filepath.Join(s.profile, name), content)
	}); err != nil {
		return err
	}
	args := []string{
		"--ServerApp.ip=127.0.0.1", "--ServerApp.root_dir=" + dir, "--ServerApp.allow_root=True",
		"--MappingKernelManager.default_kernel_name=" + KernelName,
		"--ServerApp.log_level=WARN", "--LabApp.log_level=WARN",
	}
	if opts.Open != "" {
		args = append(args, "--LabApp.default_url=/lab/tree/"+url.PathEscape(opts.Open))
	}
	if opts.Port != 0 {
		args = append(args, "--ServerApp.port="+strconv.Itoa(opts.Port), "--ServerApp.port_retries=0")
	}
	if opts.NoBrowser {
		args = append(args, "--no-browser")
	}
	cmd, err := s.Script(context.Background(), serveScript, args...)
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	s.home.say("starting JupyterLab in %s; press Ctrl-C twice to stop it", dir)
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Env)
}
