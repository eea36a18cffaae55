package display

import (
	"encoding/json"
	"math"
	"slices"
)

// Linked places charts below a [Player] or an [Animation] whose slider then
// marks its frame in each of them with a vertical line. x holds the position of
// every frame on their x axes. Without a player it is the charts alone.
func Linked(player Figure, x []float64, charts Figure) Figure {
	f := Column(player, charts)
	if f.err != nil || player.body == nil || charts.body == nil {
		return f
	}
	played, ok := player.body.(playable)
	if !ok {
		return failuref("only a player or an animation has a slider to link to charts")
	}
	frames, stride := played.frameCount()
	if len(x) != frames {
		return failuref("the player has %d frames but %d positions for them", frames, len(x))
	}
	g := f.body.(grid)
	for kept := range slices.Chunk(x, stride) {
		g.times = append(g.times, kept[0])
	}
	f.body = g
	return f
}

// playable is content with a slider. It holds one in stride of its frames.
type playable interface{ frameCount() (frames, stride int) }

// cursor writes the line with which a slider marks its frame in one picture of
// a chart. It is hidden until reel.js places it.
func (out *page) cursor(c *chart, v variant) {
	if out.times == nil {
		return
	}
	f := c.layout(v.place())
	shares := make([]float64, len(out.times))
	for i, x := range out.times {
		if c.cells != nil {
			x = c.cells.x.position(x)
		}
		if shares[i] = math.Round(1e5*f.X.Share(x)) / 1e5; math.IsNaN(shares[i]) {
			shares[i] = -1 // out of view
		}
	}
	encoded, _ := json.Marshal(shares) // they are finite
	w, h := v.extent()
	out.printf(`<div class="tnkit-cursor" data-shares="%s" data-media="%s" `, encoded, v.media)
	out.WriteString(`style="display:none;position:absolute;z-index:1;overflow:hidden;pointer-events:none;`)
	out.printf(`left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%">`,
		100*f.Area.X/w, 100*f.Area.Y/h, 100*f.Area.W/w, 100*f.Area.H/h)
	out.WriteString(`<div style="position:absolute;height:100%;width:2px;margin-left:-1px;background:#222;` +
		`box-shadow:0 0 0 1px #fff8;left:calc((var(--at) - var(--from,0))/var(--span,1)*100%)"></div></div>`)
}
