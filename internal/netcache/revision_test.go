package netcache

import (
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/testutil"
)

// Comments and layout do not count.
func TestRevisionFollowsTheCode(t *testing.T) {
	hash := xxh3.New()
	for _, dir := range []string{".", "../text/datetext", "../text/delimited", "../text/npy", "../numerics/snap", "../../tnkit/netio", "../../tnkit/temporal"} {
		for _, file := range testutil.Must(os.ReadDir(dir)) {
			if name := file.Name(); !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				continue
			}
			code := testutil.Must(os.ReadFile(filepath.Join(dir, file.Name())))
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
			for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
				if text != `"`+revision+`"` {
					fmt.Fprintln(hash, kind, text)
				}
			}
		}
	}
	if want := fmt.Sprintf("%016x", hash.Sum64()); revision != want {
		t.Errorf("the code that makes cache entries has changed; in netcache.go, set revision to %q", want)
	}
}
