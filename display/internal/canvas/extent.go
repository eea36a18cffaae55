package canvas

import "math"

// Extent summarises the finite values on an axis. The zero value has none.
type Extent struct {
	Lo, Hi     float64
	Least      float64 // the smallest positive value, or 0
	Any        bool
	Fractional bool // some value is not a whole number
}

// Add takes more values into account. It ignores those that are not finite.
func (e *Extent) Add(values ...float64) {
	for _, v := range values {
		if !Finite(v) {
			continue
		}
		if v < e.Lo || !e.Any {
			e.Lo = v
		}
		if v > e.Hi || !e.Any {
			e.Hi = v
		}
		if v > 0 && (v < e.Least || e.Least == 0) {
			e.Least = v
		}
		e.Any, e.Fractional = true, e.Fractional || v != math.Trunc(v)
	}
}
