package geo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// The largest GeoJSON that is read.
const (
	MaxBytes    = 256 << 20
	MaxFeatures = 200_000
)

// Options names the properties that identify a region. Left empty, they are
// found by their usual names, such as "statcode", "code", "id", "name" or "nom".
type Options struct {
	// Code is the property that the network's region codes refer to. Features
	// that share a code become one region.
	Code string
	// Name is the property to show to readers.
	Name string
}

// Load reads a GeoJSON file as [Read] does.
func Load(path string, opts Options) (*Map, error) {
	path = atomicfile.ExpandHome(path)
	atomicfile.Protect(path)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m, err := Read(file, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read makes a region of every GeoJSON feature that has an area; points and
// lines are no regions. Rings may run either way. Coordinates count as degrees
// of longitude and latitude if they all can be, and as projected otherwise.
func Read(r io.Reader, opts Options) (*Map, error) {
	features, err := decode(r)
	if err != nil {
		return nil, err
	}
	var shapes [][]orb.Ring
	var records []map[string]string
	for i, feature := range features {
		rings, err := feature.Geometry.rings()
		if err != nil {
			return nil, fmt.Errorf("feature %d: %w", i+1, err)
		}
		if len(rings) > 0 {
			shapes, records = append(shapes, rings), append(records, feature.record())
		}
	}
	if len(shapes) == 0 {
		return nil, errors.New("no feature is a Polygon or MultiPolygon, so there are no regions to draw")
	}
	code, name, err := identify(records, opts)
	if err != nil {
		return nil, err
	}
	flat := flatten(shapes)

	var regions []Region
	index := map[string]int{}
	for k, record := range records {
		i, seen := index[record[code]]
		if !seen {
			i, index[record[code]] = len(regions), len(regions)
			regions = append(regions, Region{Code: record[code], Name: record[name]})
		}
		regions[i].Rings = append(regions[i].Rings, shapes[k]...)
	}
	for i := range regions {
		regions[i].Centre = regions[i].middle()
	}
	return newMap(regions, flat), nil
}

type feature struct {
	ID         json.RawMessage
	Properties map[string]json.RawMessage
	Geometry   geometry
}

type geometry struct {
	Type        string
	Coordinates json.RawMessage
	Geometries  []geometry
}

func decode(r io.Reader) ([]feature, error) {
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%w: a map may have %d MB; simplify its boundaries", limit.ErrTooLarge, MaxBytes>>20)
	}
	if len(content) == 0 {
		return nil, errors.New("this is not GeoJSON: the file is empty")
	}
	// Features are counted before they are decoded: an empty one takes three
	// bytes in a file and over a hundred in memory.
	var head struct {
		Type     string
		Features []struct{}
	}
	if err := json.Unmarshal(content, &head); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			before := content[:syntax.Offset]
			line, column := 1+bytes.Count(before, []byte("\n")), len(before)-1-bytes.LastIndexByte(before, '\n')
			err = fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
		return nil, fmt.Errorf("this is not GeoJSON: %w", err)
	}
	if len(head.Features) > MaxFeatures {
		return nil, fmt.Errorf("%w: a map may have %d features, not %d",
			limit.ErrTooLarge, MaxFeatures, len(head.Features))
	}
	var file struct{ Features []feature }
	switch head.Type {
	case "FeatureCollection":
		err = json.Unmarshal(content, &file)
	case "Feature":
		file.Features = make([]feature, 1)
		err = json.Unmarshal(content, &file.Features[0])
	default:
		return nil, fmt.Errorf("the file's type is %q; a map must be a GeoJSON FeatureCollection", head.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("this is not GeoJSON: %w", err)
	}
	return file.Features, nil
}

// rings returns the geometry's rings, closed and oriented.
func (g geometry) rings() (rings []orb.Ring, err error) {
	var polygons [][][][]*float64 // pointers, so that null is not read as 0
	switch g.Type {
	case "Polygon":
		polygons = make([][][][]*float64, 1)
		err = json.Unmarshal(g.Coordinates, &polygons[0])
	case "MultiPolygon":
		err = json.Unmarshal(g.Coordinates, &polygons)
	case "GeometryCollection":
		for _, part := range g.Geometries {
			more, err := part.rings()
			if err != nil {
				return nil, err
			}
			rings = append(rings, more...)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the coordinates are not those of a %s, "+
			"which are rings of pairs of unquoted numbers", g.Type)
	}
	for _, polygon := range polygons {
		direction := orb.CCW
		for _, positions := range polygon {
			ring := make(orb.Ring, len(positions))
			for k, p := range positions {
				if len(p) < 2 || p[0] == nil || p[1] == nil || max(math.Abs(*p[0]), math.Abs(*p[1])) > 1e12 {
					return nil, fmt.Errorf("position %d of a ring is not a pair of coordinates on Earth", k+1)
				}
				ring[k] = orb.Point{*p[0], *p[1]}
			}
			if len(ring) >= 3 { // simplifiers leave shorter ones, which enclose nothing
				rings = append(rings, orient(ring, direction))
			}
			direction = orb.CW
		}
	}
	return rings, nil
}

// flatten projects the shapes in place if they are in degrees, and returns their plane.
func flatten(shapes [][]orb.Ring) plane {
	rings := slices.Concat(shapes...)
	flat := planeOf(slices.Concat(rings...))
	project.Polygon(rings, flat.project)
	return flat
}
