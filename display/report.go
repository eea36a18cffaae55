package display

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Section is a part of a [Report].
type Section struct {
	Heading string
	// Finding is the sentence that opens the section, and stands for it in the list of contents.
	Finding string
	// Code, if not empty, is the call or the command that gives this section alone.
	// Several lines are alternatives.
	Code    string
	Figures []Figure
}

// Report returns a document of sections, with interactive charts. Saved as HTML
// it is one page that needs no network, for a screen of any size or for print.
// Several sections are first listed with their findings. [Figure.Lead] adds an
// opening sentence, and [Figure.Caption] a closing note.
//
// The first figure of a section does not repeat the heading as its title, and no
// figure repeats the finding, so a section can take a result's card as it is.
func Report(title string, sections ...Section) Figure {
	parts := make([]Figure, len(sections))
	for i, s := range sections {
		figures := slices.Clone(s.Figures)
		for k := range figures {
			if k == 0 && (figures[k].title == s.Heading || figures[k].title == title) {
				figures[k].title = ""
			}
			if figures[k].lead == s.Finding {
				figures[k].lead = ""
			}
		}
		figures = append(figures, Figure{body: codeOf(s.Code)})
		parts[i] = Column(figures...).in(sectionRole).Title(s.Heading).Lead(s.Finding)
	}
	if len(parts) == 0 {
		return failuref("a report needs at least one section")
	}
	return Column(parts...).in(reportRole).Title(title).Interactive()
}

// code is the last line of a section. It is there even if it is empty, so that
// every section has content, and is text.
type code struct {
	prose
	source string
}

const codeLabel = "This section alone: "

func codeOf(source string) code {
	if source == "" {
		return code{}
	}
	return code{prose{text: codeLabel + strings.ReplaceAll(source, "\n", " or ")}, source}
}

func (c code) html(out *page, _ Figure) {
	if c.source == "" {
		return
	}
	ways := strings.Split(c.source, "\n")
	for i, way := range ways {
		ways[i] = `<code style="overflow-wrap:anywhere">` + escape(way) + `</code>`
	}
	out.printf(`<p class="tnkit-code">%s%s</p>`, codeLabel, strings.Join(ways, " or "))
}

// role is the part that a column plays in a document.
type role int

const (
	noRole role = iota
	reportRole
	sectionRole
)

// in gives a column its role.
func (f Figure) in(r role) Figure {
	if g, ok := f.body.(grid); ok {
		g.role = r
		f.body = g
	}
	return f
}

// report writes the title, the list of contents and the sections.
func (out *page) report(f Figure, sections []Figure) {
	out.element("h1", f.title)
	out.element("p", f.lead)
	ids := make([]string, len(sections))
	for i := range ids {
		ids[i] = out.newID()
	}
	if len(sections) > 1 {
		out.WriteString(`<nav aria-label="Contents"><h2>Findings</h2><ol>`)
		for i, s := range sections {
			heading := escape(cmp.Or(s.title, "Section "+strconv.Itoa(i+1)))
			out.printf(`<li><a href="#%s"><b>%s</b></a><br>%s</li>`, ids[i], heading, escape(s.lead))
		}
		out.WriteString(`</ol></nav>`)
	}
	for i, s := range sections {
		out.printf(`<section id="%s">`, ids[i])
		if s.title != f.title {
			out.element("h2", s.title)
		}
		if s.lead != "" {
			out.printf(`<p class="tnkit-finding">%s</p>`, escape(s.lead))
		}
		for _, cell := range s.settled().body.(grid).cells {
			out.figure(cell)
		}
		out.WriteString(`</section>`)
	}
	out.element("footer", f.caption)
}

// element writes a text as an element, unless it is empty.
func (out *page) element(tag, text string) {
	if text != "" {
		out.printf(`<%s>%s</%[1]s>`, tag, escape(text))
	}
}
