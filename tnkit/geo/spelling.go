package geo

import (
	"cmp"
	"strings"
	"sync"
)

// RegionKey returns a text that is the same for all the ways to write one region.
// Letter case, spacing and the shape of an apostrophe make no difference, and the
// name of a COROP region has the key of its code.
func RegionKey(codeOrName string) string {
	folded := fold(codeOrName)
	return cmp.Or(coropCodes()[folded], folded)
}

// Respell rewrites a list of regions so that all with one [RegionKey] have one of
// their spellings: a code before a name, and otherwise the first in sorted order.
func Respell(regions []string) {
	keys, chosen := map[string]string{}, map[string]string{}
	for _, region := range regions {
		if _, seen := keys[region]; seen {
			continue
		}
		key, text := RegionKey(region), strings.TrimSpace(region)
		keys[region] = key
		other, taken := chosen[key]
		isCode, otherIsCode := fold(text) == key, fold(other) == key
		if !taken || isCode && !otherIsCode || isCode == otherIsCode && text < other {
			chosen[key] = text
		}
	}
	for i, region := range regions {
		regions[i] = chosen[keys[region]]
	}
}

// apostrophes replaces what keyboards and word processors put for an apostrophe.
var apostrophes = strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'", "´", "'", "`", "'")

// joiners removes the spaces beside a slash or a hyphen, as in "Arnhem / Nijmegen".
var joiners = strings.NewReplacer(" / ", "/", " /", "/", "/ ", "/", " - ", "-", " -", "-", "- ", "-")

func fold(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.ToLower(apostrophes.Replace(joiners.Replace(text)))
}

// coropCodes maps the folded name of each COROP region to its folded code.
var coropCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for _, place := range COROP() {
		codes[fold(place.Name)] = fold(place.Code)
	}
	return codes
})
