package tnkit

import (
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// JSON returns the object of "tnkit hybrid --json".
func (r *HybridResult) JSON() map[string]any {
	object := r.Turnover.summary()
	object["focal"] = nil
	fillers := []func(t int, day map[string]any){r.Turnover.fill, r.Walk.fill, r.Magnetic.fill}
	if r.Network != nil {
		object["focal"] = r.Network.Focal
		fillers = append(fillers, r.Network.fill)
		if cost, err := r.Network.ContractionCost(); err == nil {
			object["pairs"], object["contracted_pairs"] = cost.Holdings, cost.Contracted
		}
	}
	object["days"] = dailyObjects(r.Walk.Axis, len(r.Walk.Size), fillers...)
	return r.basis.object(object)
}

// JSON returns the turnover's part of [HybridResult.JSON].
func (r *TurnoverResult) JSON() map[string]any {
	object := r.summary()
	object["days"] = dailyObjects(r.Axis, len(r.Edges.Total), r.fill)
	return r.basis.object(object)
}

// JSON returns the walk's part of [HybridResult.JSON].
func (r *WalkResult) JSON() map[string]any {
	return r.basis.object(map[string]any{"days": dailyObjects(r.Axis, len(r.Size), r.fill)})
}

// JSON returns the spectra's part of [HybridResult.JSON].
func (r *MagneticResult) JSON() map[string]any {
	return r.basis.object(map[string]any{"days": dailyObjects(r.Axis, len(r.Values), r.fill)})
}

// dailyObjects returns an object for each snapshot, with its time and the keys
// that the fillers give it. If they would not fit in memory it returns a value
// whose encoding fails with that reason.
func dailyObjects(axis temporal.Axis, snapshots int, fillers ...func(t int, day map[string]any)) any {
	const fillerBytes = 2500 // measured on a day of a hybrid network, with its copy and its text
	bytes := fillerBytes * float64(len(fillers)) * float64(snapshots)
	if err := limit.Memory(bytes, "the JSON of the snapshots", "use wider bins"); err != nil {
		return unencodable{err}
	}
	days := make([]map[string]any, snapshots)
	for t := range days {
		days[t] = map[string]any{"time": axis.Label(t)}
		for _, fill := range fillers {
			fill(t, days[t])
		}
	}
	return days
}

// unencodable stands in a JSON object for a value that could not be made.
type unencodable struct{ err error }

func (u unencodable) MarshalJSON() ([]byte, error) { return nil, u.err }

func (h *HybridNetwork) fill(t int, day map[string]any) {
	volumes := map[string]float64{}
	for b, volume := range h.Volumes {
		volumes[blockKey(b)] = volume[t]
	}
	day["volumes"] = volumes
}

func (r *TurnoverResult) summary() map[string]any {
	shares := func(novelty, persistence float64) map[string]float64 {
		return map[string]float64{"novelty": novelty, "persistence": persistence}
	}
	object := map[string]any{
		"tea": shares(r.Edges.Novelty, r.Edges.Persistence),
		"tna": shares(r.Nodes.Novelty, r.Nodes.Persistence),
	}
	if r.Blocks != nil {
		object["tea_by_block"] = r.byBlock(func(p *turnover.Part) any { return shares(p.Novelty, p.Persistence) })
		object["tna_farms"] = shares(r.Farms.Novelty, r.Farms.Persistence)
	}
	if r.Holdings != nil {
		object["tea_holdings"] = shares(r.Holdings.Novelty, r.Holdings.Persistence)
	}
	return object
}

func (r *TurnoverResult) byBlock(value func(*turnover.Part) any) map[string]any {
	object := map[string]any{}
	for b, part := range r.Blocks {
		object[blockKey(b)] = value(part)
	}
	return object
}

func (r *TurnoverResult) fill(t int, day map[string]any) {
	counts := func(c turnover.Counts) map[string]int {
		return map[string]int{
			"total": c.Total(), "persist": c.Persist, "new": c.New, "reactivated": c.Reactivated, "churn": c.Churn,
		}
	}
	day["tea"], day["tna"] = counts(r.Edges.At(t)), counts(r.Nodes.At(t))
	if r.Blocks != nil {
		day["tea_by_block"] = r.byBlock(func(p *turnover.Part) any { return counts(p.At(t)) })
	}
}

func (r *WalkResult) fill(t int, day map[string]any) {
	day["pi_farm"], day["pi_region"] = r.Farm[t], r.Region[t]
	day["farm_share"], day["leak"] = r.FarmShare[t], r.Leak[t]
}

func (r *MagneticResult) fill(t int, day map[string]any) {
	day["spectrum"], day["zeros"] = r.Values[t], r.Zeros[t]
}
