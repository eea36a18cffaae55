package geo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// record returns the feature's texts and numbers by property name. The
// feature's own id stands in for a property "id".
func (f feature) record() map[string]string {
	record := map[string]string{}
	add := func(key string, raw json.RawMessage) {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			if number, err := strconv.ParseFloat(string(raw), 64); err == nil {
				text = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		if text = strings.TrimSpace(text); text != "" {
			record[key] = text
		}
	}
	add("id", f.ID)
	for key, raw := range f.Properties {
		add(key, raw)
	}
	return record
}

// identify chooses the properties that hold the regions' codes and names.
func identify(records []map[string]string, opts Options) (code, name string, err error) {
	values := map[string]map[string]bool{}
	filled := map[string]int{}
	for _, record := range records {
		for key, value := range record {
			if values[key] == nil {
				values[key] = map[string]bool{}
			}
			values[key][value] = true
			filled[key]++
		}
	}
	// Properties that tell the most features apart come first, so that the
	// region's code wins over its country's; then "code" over "yearcode".
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(len(values[b])-len(values[a]), len(a)-len(b), strings.Compare(a, b))
	})
	choose := func(given string, hints ...string) string {
		if given != "" {
			i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, given) })
			if i >= 0 && values[given] == nil {
				return keys[i]
			}
			return given
		}
		for _, hint := range hints {
			for _, key := range keys {
				if strings.Contains(strings.ToLower(key), hint) &&
					filled[key] == len(records) && 2*len(values[key]) > len(records) {
					return key
				}
			}
		}
		return ""
	}
	name = choose(opts.Name, "name", "naam", "nom", "navn", "namn", "nazwa", "label")
	code = cmp.Or(choose(opts.Code, "code", "kod", "cod", "nuts", "iso", "fips", "geoid", "id"), name)
	name = cmp.Or(name, code)

	listed := slices.Sorted(slices.Values(keys[:min(len(keys), 30)]))
	switch {
	case code == "":
		return "", "", fmt.Errorf("no property looks like a region code; name one of %q as Code in the options", listed)
	case filled[code] == 0:
		return "", "", fmt.Errorf("the features have no property %q; they have %q", code, listed)
	case filled[name] == 0:
		return "", "", fmt.Errorf("the features have no property %q; they have %q", name, listed)
	case filled[code] < len(records):
		return "", "", fmt.Errorf("%d of the %d areas lack the property %q",
			len(records)-filled[code], len(records), code)
	}
	return code, name, nil
}
