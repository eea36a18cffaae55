package geo

// Place is a named point on the globe.
type Place struct {
	Code, Name string
	// Lon and Lat are in degrees east and north.
	Lon, Lat float64
}

// COROP returns the 40 COROP regions of the Netherlands, CR01 to CR40, as
// Statistics Netherlands (CBS) named them in 2016. A centre is the point
// farthest inside the region's largest part, computed from the boundaries of CBS
// and Kadaster (CC BY 4.0) and rounded to about 100 m.
func COROP() []Place {
	return []Place{
		{"CR01", "Oost-Groningen", 6.996, 53.118},
		{"CR02", "Delfzijl en omgeving", 6.808, 53.351},
		{"CR03", "Overig Groningen", 6.447, 53.301},
		{"CR04", "Noord-Friesland", 5.831, 53.230},
		{"CR05", "Zuidwest-Friesland", 5.590, 52.962},
		{"CR06", "Zuidoost-Friesland", 6.096, 53.008},
		{"CR07", "Noord-Drenthe", 6.586, 53.014},
		{"CR08", "Zuidoost-Drenthe", 6.873, 52.768},
		{"CR09", "Zuidwest-Drenthe", 6.332, 52.751},
		{"CR10", "Noord-Overijssel", 6.197, 52.571},
		{"CR11", "Zuidwest-Overijssel", 6.212, 52.329},
		{"CR12", "Twente", 6.774, 52.306},
		{"CR13", "Veluwe", 5.823, 52.231},
		{"CR14", "Achterhoek", 6.427, 52.028},
		{"CR15", "Arnhem/Nijmegen", 5.919, 51.940},
		{"CR16", "Zuidwest-Gelderland", 5.269, 51.869},
		{"CR17", "Utrecht", 5.282, 52.084},
		{"CR18", "Kop van Noord-Holland", 4.949, 52.801},
		{"CR19", "Alkmaar en omgeving", 4.769, 52.636},
		{"CR20", "IJmond", 4.678, 52.534},
		{"CR21", "Agglomeratie Haarlem", 4.605, 52.379},
		{"CR22", "Zaanstreek", 4.781, 52.468},
		{"CR23", "Groot-Amsterdam", 4.837, 52.333},
		{"CR24", "Het Gooi en Vechtstreek", 5.144, 52.252},
		{"CR25", "Agglomeratie Leiden en Bollenstreek", 4.480, 52.196},
		{"CR26", "Agglomeratie 's-Gravenhage", 4.339, 52.079},
		{"CR27", "Delft en Westland", 4.282, 51.976},
		{"CR28", "Oost-Zuid-Holland", 4.709, 52.082},
		{"CR29", "Groot-Rijnmond", 4.392, 51.841},
		{"CR30", "Zuidoost-Zuid-Holland", 4.817, 51.861},
		{"CR31", "Zeeuwsch-Vlaanderen", 3.906, 51.275},
		{"CR32", "Overig Zeeland", 3.817, 51.476},
		{"CR33", "West-Noord-Brabant", 4.607, 51.584},
		{"CR34", "Midden-Noord-Brabant", 5.037, 51.565},
		{"CR35", "Noordoost-Noord-Brabant", 5.530, 51.688},
		{"CR36", "Zuidoost-Noord-Brabant", 5.392, 51.411},
		{"CR37", "Noord-Limburg", 6.054, 51.456},
		{"CR38", "Midden-Limburg", 5.889, 51.234},
		{"CR39", "Zuid-Limburg", 5.864, 50.871},
		{"CR40", "Flevoland", 5.635, 52.499},
	}
}
