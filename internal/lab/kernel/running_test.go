package kernel

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

type messages []string

func (m *messages) Write(text []byte) (int, error) {
	*m = append(*m, string(text))
	return len(text), nil
}

func TestOutputComesInFewWholeMessages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var want strings.Builder
		from, program := io.Pipe()
		go func() {
			for i := range 1000 {
				fmt.Fprintln(io.MultiWriter(program, &want), "é", i)
				time.Sleep(time.Millisecond)
			}
			_ = program.Close() // a pipe always closes
		}()
		var sent messages
		_, err := new(Output).Copy(&sent, iotest.OneByteReader(from))
		cutsALetter := slices.ContainsFunc(sent, func(text string) bool { return !utf8.ValidString(text) })
		if err != nil || strings.Join(sent, "") != want.String() || len(sent) > 7 || cutsALetter {
			t.Errorf("a second's lines came in %d messages, error %v: %.100q", len(sent), err, sent)
		}
	})
}

func TestOnlyTheNotebookInUseKeepsItsGopls(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int32
		leases := make([]GoplsLease, 15)
		for i := range leases {
			leases[i].Start, leases[i].Stop = func() { running.Add(1) }, func() { running.Add(-1) }
			leases[i].Use()()
			time.Sleep(2 * goplsYield)
			if running.Load() != 1 {
				t.Errorf("%d run after a completion in notebook %d", running.Load(), i)
			}
		}
		if time.Sleep(goplsIdle); running.Load() != 0 {
			t.Error("an idle one still runs")
		}
	})
}

func TestFlagsForTheUsersOwnModulesAreDropped(t *testing.T) {
	got := OwnModuleFlags("-mod=vendor -race --modfile=x -modcacherw\n")
	if got != "-race -modcacherw -buildvcs=false" {
		t.Errorf("got %q", got)
	}
}
