package display

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Animation shows figures one after the other, under a slider and a Play
// button that need no running kernel. Where scripts do not run, and saved in
// any format but HTML, it is the picture of frame 0.
//
// Give the frames the same limits on their axes and colour bars, and a Title
// that says their time. frame may be called more than once for a number, and in
// any order. Of more than 500 frames, or more than fit in about 600 kB, evenly
// spaced ones are kept, and the animation says so.
func Animation(frames int, frame func(i int) Figure) Figure {
	if frames < 1 || frame == nil {
		return failuref("an animation needs at least one frame and a function that makes it")
	}
	const (
		probes     = 4 // frames that are drawn to estimate the size and the cost of all
		mostFrames = 500
		mostBytes  = 600_000
		mostWork   = 20_000_000 // bytes of SVG and pixels of images, which take about a second to make
	)
	a, err := newAnimation(frames, (frames-1)/probes+1, frame)
	if err != nil {
		return Failure(err)
	}
	if a.stride > 1 {
		all, work := a.reel(Figure{body: a})
		first, _ := animation{frames: a.frames[:1]}.reel(Figure{body: a})
		each := 1 + max(0, len(all.call().packed)-len(first.call().packed))/(len(a.frames)-1)
		most := min(mostFrames, mostBytes/each, mostWork*len(a.frames)/work)
		if a, err = newAnimation(frames, strideFor(frames, max(2, most)), frame); err != nil {
			return Failure(err)
		}
	}
	return Figure{body: a}
}

type animation struct {
	frames        []Figure
	total, stride int
}

func newAnimation(total, stride int, frame func(int) Figure) (animation, error) {
	a := animation{total: total, stride: stride}
	for i := 0; i < total; i += stride {
		f := frame(i)
		if f.err != nil {
			return a, fmt.Errorf("frame %d: %w", i, f.err)
		}
		a.frames = append(a.frames, f)
	}
	return a, nil
}

func (a animation) size(width float64) (w, h float64) {
	first := a.frames[0]
	first.width = cmp.Or(width, first.width)
	return first.extent()
}

func (a animation) draw(p *canvas.Pen, b canvas.Box) { a.frames[0].draw(p, b) }

func (a animation) describe() string {
	return "Animation of " + words.Counted(a.total, "frame") + ". " + a.frames[0].description()
}

func (a animation) html(out *page, f Figure) {
	r, _ := a.reel(f)
	out.reel(f, r)
}

// reel draws each frame in the place of f's content. work measures what that
// took, in bytes and pixels.
func (a animation) reel(f Figure) (r reel, work int) {
	r.Note = strideNote(a.total, a.stride)
	w, h := f.body.size(f.width)
	var view reelView
	numbers := map[string]int{}
	for i, frame := range a.frames {
		f.body = picture{w: w, h: h, paint: frame.draw}
		p := f.record()
		view.Width = p.W
		for _, o := range p.Ops {
			if o, ok := o.(canvas.ImageOp); ok {
				work += o.Image.Bounds().Dx() * o.Image.Bounds().Dy()
			}
		}
		next := reelFrame{Label: Format(i*a.stride+1) + " of " + Format(a.total)}
		for line := range strings.Lines(string(p.SVG(""))) {
			if _, known := numbers[line]; !known {
				numbers[line], view.Lines = len(view.Lines), append(view.Lines, line)
			}
			next.Lines, work = append(next.Lines, numbers[line]), work+len(line)
		}
		r.Frames = append(r.Frames, next)
	}
	r.Views = []reelView{view}
	return r, work
}

func (a animation) frameCount() (frames, stride int) { return a.total, a.stride }
