package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/testutil"
)

// shared is what all tests have in common: the command and its set-up.
var shared struct {
	once          sync.Once
	scratch       string
	program, home string
	goCache       string
	ready         bool
}

func TestMain(m *testing.M) {
	status := m.Run()
	_ = os.RemoveAll(shared.scratch) // it is temporary anyway
	os.Exit(status)
}

func setUp(t *testing.T) {
	shared.scratch = testutil.Must(os.MkdirTemp("", "tnkit-e2e-"))
	shared.program = filepath.Join(shared.scratch, "tnkit")
	shared.home = filepath.Join(testutil.Must(os.UserCacheDir()), "tnkit tests") // with a space, on purpose
	u := &user{t: t, dir: testutil.Root(t),
		env: []string{lab.HomeEnv + "=" + shared.home, "JUPYTER_DATA_DIR=" + shared.scratch}}
	shared.goCache = u.goEnv("GOCACHE")
	u.must("go", "build", "-o", shared.program, "./cmd/tnkit")
	u.must(shared.program, "install", "--jupyter")
	shared.ready = true
}

// A user has the command and the shared set-up, and Jupyter folders and caches
// of their own. They start in the clone, with the network off.
type user struct {
	t            *testing.T
	program, dir string
	jupyter      string // their Jupyter's data and configuration
	env          []string

	mu    sync.Mutex
	asked []string // the hosts that their programs tried to reach
}

// newUser lets the test run in parallel with the others.
func newUser(t *testing.T) *user {
	t.Helper()
	u := newOnlineUser(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.asked = append(u.asked, r.Host)
		http.Error(w, "the network is off", http.StatusBadGateway)
	}))
	t.Cleanup(proxy.Close)
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		u.setenv(name, proxy.URL)
	}
	u.setenv("no_proxy", "127.0.0.1,localhost")
	u.setenv("NO_PROXY", "127.0.0.1,localhost")
	t.Cleanup(func() {
		if hosts := u.takeRequests(); len(hosts) > 0 {
			t.Errorf("the network was asked for %v", hosts)
		}
	})
	return u
}

// newOnlineUser is newUser with the package registries in reach.
func newOnlineUser(t *testing.T) *user {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs the real kernel")
	}
	t.Parallel()
	if shared.once.Do(func() { setUp(t) }); !shared.ready {
		t.Fatal("the set-up failed")
	}
	u := &user{t: t, program: shared.program, dir: testutil.Root(t), jupyter: t.TempDir()}
	u.env = []string{
		lab.HomeEnv + "=" + shared.home, "JUPYTER_DATA_DIR=" + u.jupyter, "JUPYTER_CONFIG_DIR=" + u.jupyter,
		"XDG_CACHE_HOME=" + t.TempDir(), "GOCACHE=" + shared.goCache,
		"GOPLSCACHE=" + filepath.Join(shared.home, "gopls"), "TNKIT_DATA=",
	}
	return u
}

// takeRequests returns the hosts asked for so far, which then no longer fail the test.
func (u *user) takeRequests() (hosts []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	hosts, u.asked = u.asked, nil
	return hosts
}

func (u *user) setenv(name, value string) { u.env = append(u.env, name+"="+value) }

// command prepares a program that is told to end with the test.
func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir, cmd.Env = u.dir, slices.Concat(os.Environ(), u.env)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// start runs a server until the test ends. ended holds a value if it has stopped before.
func (u *user) start(program string, args ...string) (printed *transcript, ended chan error) {
	u.t.Helper()
	printed, ended = new(transcript), make(chan error, 1)
	cmd := u.command(program, args...)
	cmd.Stdout, cmd.Stderr = printed, printed
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	go func() { ended <- cmd.Wait() }()
	u.t.Cleanup(func() {
		if <-ended; u.t.Failed() {
			u.t.Logf("%s %q printed:\n%s", program, args, printed)
		}
	})
	return printed, ended
}

func (u *user) goEnv(name string) string { return strings.TrimSpace(u.must("go", "env", name)) }

// try runs a program and returns all that it printed.
func (u *user) try(program string, args ...string) (string, error) {
	out, err := u.command(program, args...).CombinedOutput()
	return string(out), err
}

func (u *user) must(program string, args ...string) string {
	u.t.Helper()
	out, err := u.try(program, args...)
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

// tnkit runs the command, which must succeed, and returns all that it printed.
func (u *user) tnkit(args ...string) string {
	u.t.Helper()
	return u.must(u.program, args...)
}

// fails runs the command, which must fail, and returns all that it printed.
func (u *user) fails(args ...string) string {
	u.t.Helper()
	out, err := u.try(u.program, args...)
	if err == nil {
		u.t.Fatalf("tnkit %q succeeded:\n%s", args, out)
	}
	return out
}

// transcript collects what a running program prints.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.Write(p)
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return tr.text.String()
}

// patience bounds every wait. It is far above what a loaded machine needs.
const patience = 3 * time.Minute

// eventually waits until done is true. The arguments say what it waits for.
func eventually(t *testing.T, done func() bool, what ...any) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("waited in vain for", fmt.Sprintln(what...))
		}
	}
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.4000s", want, text)
		}
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
