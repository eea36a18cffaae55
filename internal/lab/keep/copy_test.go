package keep

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
)

// copyOf writes a value and reads it back.
func copyOf[T any](value T) (copied T, err error) {
	var file bytes.Buffer
	if err := write(&file, []any{&value}, time.Now().Add(time.Hour)); err != nil {
		return copied, err
	}
	err = newReader(&file).read([]any{&copied})
	runtime.GC() // it would stumble over a pointer that is out of place
	return copied, err
}

func mustCopy[T any](t *testing.T, value T) T {
	t.Helper()
	copied, err := copyOf(value)
	if err != nil {
		t.Fatal(err)
	}
	return copied
}

type tree struct {
	small    int8
	weight   float64
	name     string
	children []*tree
	byName   map[string]*tree
	parent   *tree
	extra    any
	pair     [2][]complex128
}

func randomTree(r *rand.Rand, parent *tree, depth int) *tree {
	node := &tree{small: int8(r.Int()), weight: r.NormFloat64(), name: strings.Repeat("é", r.IntN(3)), parent: parent}
	node.extra = []any{nil, 3, "text", parent, []string{}, map[[2]int]bool{{1, 2}: true}, struct{}{},
		new(struct{})}[r.IntN(8)]
	node.pair[r.IntN(2)] = make([]complex128, r.IntN(3), 3)
	for i := range r.IntN(depth + 1) {
		node.children = append(node.children, randomTree(r, node, depth-1))
		if i == 0 {
			node.byName = map[string]*tree{"first": node.children[0], "none": nil}
		}
	}
	return node
}

func TestACopyEqualsItsOriginal(t *testing.T) {
	for seed := range uint64(40) {
		original := randomTree(rand.New(rand.NewPCG(seed, 0)), nil, 4)
		copied := mustCopy(t, original)
		if copied == original || !reflect.DeepEqual(copied, original) ||
			digestOf(&copied, true) != digestOf(&original, true) {
			t.Fatalf("seed %d: the copy differs", seed)
		}
		if len(copied.children) > 0 &&
			(copied.children[0].parent != copied || copied.byName["first"] != copied.children[0]) {
			t.Fatalf("seed %d: pointers that were equal are not", seed)
		}
		leaf := copied
		for len(leaf.children) > 0 {
			leaf = leaf.children[len(leaf.children)-1]
		}
		if leaf.small++; digestOf(&copied, true) == digestOf(&original, true) {
			t.Fatalf("seed %d: a change leaves the digest as it is", seed)
		}
	}
}

func TestWhatWasSharedStaysShared(t *testing.T) {
	type parts struct {
		whole       *mat.Dense
		view        mat.Matrix
		entry       *float64
		left, right []string
		counts      [2]map[int]int
	}
	whole, names, counts := mat.NewDense(3, 3, nil), []string{"a", "b", "c"}, map[int]int{}
	c := mustCopy(t, parts{whole, whole.Slice(1, 3, 1, 3), &whole.RawMatrix().Data[8], names[:2:2], names[1:],
		[2]map[int]int{counts, counts}})
	c.whole.Set(2, 2, 7)
	c.left[1], c.counts[0][1] = "changed", 1
	got := fmt.Sprint(c.view.At(1, 1), *c.entry, c.right, c.counts[1], whole.At(2, 2))
	if got != "7 7 [changed c] map[1:1] 0" {
		t.Errorf("the copy holds %s", got)
	}
}

func TestTimesFunctionsAndCaches(t *testing.T) {
	type result struct {
		local, fixed time.Time
		zone         *time.Location
		root         func(float64) float64
		filled       sync.Once
		lock         sync.RWMutex
		cache        atomic.Pointer[[]int]
	}
	original := &result{local: time.Now(), zone: time.Local, root: math.Cbrt}
	original.fixed = original.local.In(time.FixedZone("east", 3600))
	original.filled.Do(func() { original.cache.Store(&[]int{4}) })
	c := mustCopy(t, mustCopy(t, original))
	c.filled.Do(func() { t.Error("what was done once is done again") })
	if c.local != original.local.Round(0) || c.fixed.String() != original.fixed.Round(0).String() ||
		c.zone != time.Local {
		t.Errorf("the times are %v and %v", c.local, c.fixed)
	}
	if c.root(27) != 3 || (*c.cache.Load())[0] != 4 || !c.lock.TryLock() {
		t.Error("the function, the cache or the lock differs")
	}
}

func TestWhatCannotBeCopiedIsRefused(t *testing.T) {
	count := rand.Int()
	for want, value := range map[string]any{
		"function literal": func() int { return count },
		"method value":     new(strings.Builder).Len,
		"chan int":         make(chan int),
		"os.File":          struct{ *os.File }{os.NewFile(1<<20, "unused")},
		"maphash.Seed":     maphash.MakeSeed(),
		"package's own":    fmt.Errorf("wrapped: %w", io.EOF),
	} {
		if _, err := copyOf(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	large := make([]string, 100_000)
	if err := write(io.Discard, []any{&large}, time.Time{}); !errors.Is(err, errTooLarge) {
		t.Errorf("after the deadline: %v", err)
	}
}

func TestACopyThatIsCutShortIsAnError(t *testing.T) {
	original := randomTree(rand.New(rand.NewPCG(1, 0)), nil, 3)
	var file bytes.Buffer
	if err := write(&file, []any{&original}, time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	for size := range file.Len() {
		if newReader(bytes.NewReader(file.Bytes()[:size])).read([]any{new(*tree)}) == nil {
			t.Fatalf("%d bytes of %d were accepted", size, file.Len())
		}
	}
}
