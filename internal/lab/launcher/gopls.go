package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// goplsCommand stands between GoNB and gopls. A cell that is being typed does
// not parse, so GoNB shows it to gopls without imports, and nothing after
// "pod." could be completed. Here it gets them on its way.
func goplsCommand(args []string) error {
	program := os.Getenv(goplsEnv)
	if program == "" {
		return errors.New(`completion is not set up; run "tnkit install"`)
	}
	if len(args) != 2 || args[0] != "-listen" || cellDir() == "" {
		return become(program, args)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: strings.TrimPrefix(args[1], "unix;")})
	if err == nil {
		err = listener.SetDeadline(time.Now().Add(time.Minute)) // in case the kernel is killed before it connects
	}
	if err != nil {
		return err
	}
	kernel, err := listener.Accept()
	if err != nil {
		return err
	}
	gopls := exec.Command(program)
	gopls.Stdout = kernel
	toGopls, err := gopls.StdinPipe()
	if err := errors.Join(err, gopls.Start()); err != nil {
		return err
	}
	return errors.Join(relay(kernel, toGopls, cellDir(), os.Getenv(libraryEnv)), toGopls.Close())
}

// relay passes the kernel's messages on until it hangs up.
func relay(kernel io.ReadWriteCloser, gopls io.Writer, dir, library string) error {
	for stream := jsonrpc2.NewStream(kernel); ; {
		message, _, err := stream.Read(context.Background())
		if err != nil {
			return nil
		}
		if note, ok := message.(*jsonrpc2.Notification); ok {
			if message, err = withImports(note, dir, library); err != nil {
				return err
			}
		}
		body, err := json.Marshal(message)
		if err == nil {
			_, err = fmt.Fprintf(gopls, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		if err != nil {
			return err
		}
	}
}

// withImports adds imports to the text of a Go file in dir, if the notification carries one.
func withImports(note *jsonrpc2.Notification, dir, library string) (*jsonrpc2.Notification, error) {
	var params struct {
		Document map[string]any   `json:"textDocument"`
		Changes  []map[string]any `json:"contentChanges,omitempty"`
	}
	err := json.Unmarshal(note.Params(), &params)
	if uri, _ := params.Document["uri"].(string); err != nil || path.Base(path.Dir(uri)) != filepath.Base(dir) || path.Ext(uri) != ".go" {
		return note, nil
	}
	earlier, _ := os.ReadFile(filepath.Join(dir, "other.go")) // the other cells' declarations, when main.go lacks them
	for _, holder := range append(params.Changes, params.Document) {
		if text, ok := holder["text"].(string); ok {
			holder["text"] = addImports(text, string(earlier), knownPackages(library))
			delete(holder, "range") // GoNB means the whole file, but sends an empty range
		}
	}
	return jsonrpc2.NewNotification(note.Method(), params)
}
