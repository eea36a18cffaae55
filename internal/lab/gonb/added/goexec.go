//go:build ignore

package goexec

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/janpfeifer/gonb/internal/goexec/goplsclient"
	"github.com/janpfeifer/gonb/internal/kernel"

	"github.com/tnkit/tnkit/internal/lab/cellenv"
	tnkit "github.com/tnkit/tnkit/internal/lab/kernel"
)

var installed = &tnkit.Installed

// errShown stands for messages that were already shown, in place of the command that gave them.
var errShown = errors.New("the cell does not compile")

// extension is tnkit's part of the kernel's state.
type extension struct {
	builder   tnkit.Builder
	explainer tnkit.Explainer
	gopls     tnkit.GoplsLease
}

// extend prepares the extension, and the folders that cells share with the kernel.
func (s *State) extend() error {
	s.tnkit.builder.Dir = s.TempDir
	s.tnkit.gopls.Start = func() {
		s.gopls = goplsclient.New(s.TempDir)
		_ = s.gopls.Start() // a client that has not started completes nothing
	}
	s.tnkit.gopls.Stop = func() {
		if client := s.gopls; client != nil { // it is nil once the kernel is shutting down
			client.End()
		}
	}
	kept, mailbox := filepath.Join(s.TempDir, ".kept"), filepath.Join(s.TempDir, ".mailbox")
	return errors.Join(
		os.Mkdir(kept, 0o700), os.Setenv(cellenv.KeptEnv, kept),
		os.Mkdir(mailbox, 0o700), os.Setenv(cellenv.MailboxEnv, mailbox))
}

// writeModule stands for "go mod init", and makes a module that already requires the library.
func (s *State) writeModule() error {
	return tnkit.WriteModule(s.TempDir, s.Package, installed.Library)
}

// forgetBlankVariables drops the earlier cells' declarations "var _ = …". No
// cell can use them, and none could replace them.
func (s *State) forgetBlankVariables() {
	isNamed := func(v *Variable) bool { return v.Name != "_" }
	maps.DeleteFunc(s.Definitions.Variables, func(_ string, v *Variable) bool {
		return !isNamed(v) && !slices.ContainsFunc(v.TupleDefinitions, isNamed)
	})
}

// compile stands for Compile, and has package kernel build the program.
func (s *State) compile(msg kernel.Message, cellID int, decls *Declarations, places []CellIdAndLine) error {
	cell := tnkit.Cell{File: s.CodePath(), Own: decls.namesFrom(cellID), Flags: s.GoBuildFlags}
	switch {
	case s.CellIsWasm:
		return s.Compile(msg, places)
	case s.CellIsTest:
		cell.Command = []string{"test", "-c", "-o", s.BinaryPath()}
	default:
		cell.Command, cell.Program = []string{"build", "-o", s.BinaryPath()}, s.BinaryPath()
	}
	messages, err := s.tnkit.builder.Build(cell)
	if err != nil && len(messages) > 0 {
		return s.DisplayErrorWithContext(msg, places, string(messages), err)
	}
	return err
}

// namesFrom returns the names that a cell has declared. A method goes by the name of its type.
func (d *Declarations) namesFrom(cellID int) (names []string) {
	add := func(name string, lines CellLines) {
		if lines.Id == cellID {
			names = append(names, name)
		}
	}
	for _, v := range d.Variables {
		add(v.Name, v.CellLines)
	}
	for key, function := range d.Functions {
		name, _, _ := strings.Cut(key, "~")
		name, _, _ = strings.Cut(name, "[")
		add(name, function.CellLines)
	}
	for name, t := range d.Types {
		add(name, t.CellLines)
	}
	for name, constant := range d.Constants {
		add(name, constant.CellLines)
	}
	return names
}

// execute runs the compiled cell, unless it was interrupted while it compiled.
func (s *State) execute(msg kernel.Message, lines []string, body *Function, places []CellIdAndLine) error {
	s.tnkit.explainer.Remember(body.Definition)
	if msg.Kernel().Interrupted.Load() {
		return context.Canceled
	}
	defer tnkit.ApplyDebugLines(lines)()
	return s.Execute(msg, places)
}

// useGopls starts gopls if it is set up and does not run, and holds it until done is called.
func (s *State) useGopls() (done func()) {
	if installed.Gopls == "" {
		return func() {}
	}
	return s.tnkit.gopls.Use()
}

func (s *State) goplsColumn(cursor Cursor) int {
	return tnkit.UTF16Column(s.CodePath(), cursor.Line, cursor.Col)
}
