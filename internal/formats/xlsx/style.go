package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// style is what a cell's number format says of its number. A workbook has no
// other way to tell a date from a count of days.
type style struct {
	date, clock bool
	elapsed     bool // a length of time, as in [h]:mm
	digits      int  // zeros fill a whole number to this length, as in 007
}

// builtInStyle returns the style of a format that workbooks name by number alone (ECMA-376, 18.8.30).
func builtInStyle(id int) style {
	switch {
	case id == 22:
		return style{date: true, clock: true}
	case id == 46:
		return style{elapsed: true}
	case id >= 18 && id <= 21 || id == 32 || id == 33 || id == 45 || id == 47:
		return style{clock: true}
	case id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58:
		return style{date: true}
	}
	return style{}
}

// parseStyle reads a format's code, such as `dd/mm/yyyy" at "hh:mm`.
func parseStyle(code string) (s style) {
	const mostDigits = 32
	if strings.Trim(code, "0") == "" {
		return style{digits: min(len(code), mostDigits)}
	}
	month := false // or minute, if the code has hours or seconds
	for code = strings.ToLower(code); code != ""; {
		letter := code[0]
		code = code[1:]
		switch letter {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '\\', '_', '*': // the next character is shown as it is, or fills space
			code = code[min(1, len(code)):]
		case '[': // a colour, a condition, a locale or a unit of elapsed time
			var inside string
			inside, code, _ = strings.Cut(code, "]")
			s.elapsed = s.elapsed || inside != "" && strings.Trim(inside, "hms") == ""
		case 'y', 'd':
			s.date = true
		case 'h', 's':
			s.clock = true
		case 'm':
			month = true
		case '#', '?': // places for digits: letters beside them are a unit
			return style{}
		}
	}
	s.date = s.date || month && !s.clock
	return s
}

// readStyles classifies the workbook's styles by their number formats.
func (w *workbook) readStyles() {
	if w.Styles.CellXfs == nil {
		return
	}
	custom := map[int]style{}
	if w.Styles.NumFmts != nil {
		for _, format := range w.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = parseStyle(format.FormatCode)
		}
	}
	w.styles = make([]style, len(w.Styles.CellXfs.Xf))
	for i, record := range w.Styles.CellXfs.Xf {
		if id := record.NumFmtID; id != nil {
			known := false
			if w.styles[i], known = custom[*id]; !known {
				w.styles[i] = builtInStyle(*id)
			}
		}
	}
}

const (
	millisPerDay = 86400 * 1000
	// lastDay is the number of 1 January 10000, before which Excel's calendar ends.
	lastDay = 2958466
	// phantomDay is 29 February 1900, which Excel counts although there was none.
	phantomDay = 60
	// exactBelow is where the 15 digits that a spreadsheet keeps of a number run out.
	exactBelow = 1e15
)

// text writes a cell's number. A length of time is written as in "90s". Times are rounded
// to the millisecond, since a fraction of a day is not exact.
func (s style) text(number float64, from1904 bool) string {
	millis := math.Round(number * millisPerDay)
	switch {
	case s.elapsed:
		return strconv.FormatFloat(millis/1000, 'f', -1, 64) + "s"
	case (s.date || s.clock) && number >= 0 && number < lastDay:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if from1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if number < phantomDay {
			epoch = epoch.AddDate(0, 0, 1)
		}
		layout := "2006-01-02 15:04:05.999"
		if !s.date && number < 1 {
			layout = "15:04:05.999"
		} else if !s.clock && int64(millis)%millisPerDay == 0 {
			layout = time.DateOnly
		}
		return time.UnixMilli(epoch.UnixMilli() + int64(millis)).UTC().Format(layout)
	}
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if len(text) < s.digits && number >= 0 && number == math.Trunc(number) {
		return strings.Repeat("0", s.digits-len(text)) + text
	}
	return text
}
