package geo

import "testing"

func TestSpellingsOfARegionHaveOneKey(t *testing.T) {
	for _, same := range [][]string{
		{"CR15", " cr15", "Arnhem/Nijmegen", "arnhem / nijmegen", "Arnhem/ Nijmegen"},
		{"CR26", "Agglomeratie 's-Gravenhage", "AGGLOMERATIE  ’S - GRAVENHAGE"},
	} {
		for _, spelling := range same[1:] {
			if RegionKey(spelling) != RegionKey(same[0]) {
				t.Errorf("%q is not %s", spelling, same[0])
			}
		}
	}
	if RegionKey("1 12") == RegionKey("11 2") {
		t.Error("a space between words was dropped")
	}
}
