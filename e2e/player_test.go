package e2e

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit"
)

func TestThePlayerNeedsNoKernel(t *testing.T) {
	const model = `generators.Persistence(generators.PersistenceOptions{Seed: 1})`
	links := testutil.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1})).EdgeCounts()
	const contracted = "tnkit.Must(tnkit.Contract(tnkit.Must(" + model + "), tnkit.ContractOptions{}))"
	u, path := newUser(t), newNotebook(t, "%%\ndisplay.Show("+contracted+".Player())")
	u.tnkit("run", "--in-place", path)
	n := u.open(path)
	n.until(`() => document.querySelector('.tnkit-player img, ` + outputs + ` img')?.naturalWidth > 50`)
	if n.MustHas(outputs + " input") {
		t.Error("an untrusted notebook has a slider that cannot work")
	}

	n.runAll()
	n.reload()
	n.MustEval(`() => ` + jsPanel + `.sessionContext.shutdown()`)
	n.until(`() => !` + jsPanel + `.sessionContext.session`)
	slider := n.MustElement(".tnkit-player input").MustType(input.Home)
	for day, want := range links {
		player := n.MustElement(".tnkit-player")
		got, label := len(player.MustElements("path.link")), player.MustElement("output").MustText()
		if got != want || label != "Day "+strconv.Itoa(day+1) {
			t.Errorf("%s has %d links, want %d on day %d", label, got, want, day+1)
		}
		slider.MustType(input.ArrowRight)
	}
}

// saved opens a figure as an HTML file.
func saved(t *testing.T, f display.Figure) *tab {
	path := filepath.Join(t.TempDir(), "figure.html")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	return newTab(t, "file://"+path)
}

// The script draws links by itself, and has to agree with the picture that it replaces.
func TestThePlayersScriptDrawsWhatItsPictureShows(t *testing.T) {
	f := display.Player(5, 2, func(int) (string, []display.Edge) {
		return "A&B </script>", []display.Edge{
			{To: 1, Weight: 9}, {From: 1, Weight: 1}, {From: 1, To: 2, Weight: 5, Kind: 1},
			{From: 3, To: 3, Weight: 9}, {From: 2, To: 3, Weight: 9},
		}
	}, display.GraphOptions{Directed: true, Kinds: []display.EdgeKind{{}, {Color: display.Red, Dashed: true}}})
	var svg strings.Builder
	if err := f.Write(&svg, "svg"); err != nil {
		t.Fatal(err)
	}
	p := saved(t, f)
	p.MustElement(".tnkit-player svg")
	differing := p.MustEval(`async picture => {
		const pixels = async src => {
			const image = Object.assign(new Image(), {src});
			await image.decode();
			const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
			canvas.drawImage(image, 0, 0);
			return canvas.getImageData(0, 0, image.width, image.height).data;
		};
		const drawn = new XMLSerializer().serializeToString(document.querySelector('.tnkit-player svg'));
		const a = await pixels(picture), b = await pixels('data:image/svg+xml,' + encodeURIComponent(drawn));
		return a.filter((v, i) => !(Math.abs(v - b[i]) < 80)).length;
	}`, "data:image/svg+xml;base64,"+base64.StdEncoding.EncodeToString([]byte(svg.String()))).Int()
	if differing > 10 {
		t.Errorf("%d colour values differ", differing)
	}
	wantIn(t, p.MustElement("output").MustText(), "A&B </script>")
}

func TestAnAnimationPlaysBesideAPlayer(t *testing.T) {
	animation := display.Animation(40, func(i int) display.Figure {
		m := mat.NewDense(40, 40, nil)
		m.Set(i, i, 1)
		return display.Heatmap(m, display.HeatmapOptions{}).Title("Step " + strconv.Itoa(i))
	})
	p := saved(t, display.Row(animation,
		tnkit.View(testutil.Must(generators.Persistence(generators.PersistenceOptions{}))).Player()))
	p.until(`() => document.querySelectorAll('.tnkit-player svg').length == 2`)
	players := p.MustElements(".tnkit-player")
	first, other := players[0].MustElement("image").MustHTML(), players[1].MustHTML()
	players[0].MustElement("input").MustType(input.End, input.ArrowLeft, input.ArrowLeft)
	players[0].MustElement("button").MustClick()
	eventually(t, func() bool {
		return regexp.MustCompile(`(?s)Step 39.*Play.*40 of 40`).MatchString(players[0].MustText())
	}, "the last frame")
	if players[0].MustElement("image").MustHTML() == first || players[1].MustHTML() != other {
		t.Error("the animation's picture is unchanged, or the player's has changed")
	}
}
