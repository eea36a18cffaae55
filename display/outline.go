package display

// Outline returns a [Report] on one result. It takes its title from the card, followed
// by the subject unless that is empty. The card is the first section, and each further
// figure that has a title opens one of its own.
func Outline(subject string, card Figure, figures ...Figure) Figure {
	title := card.title
	if subject != "" {
		title += ": " + subject
	}
	sections := []Section{{Heading: "Summary", Finding: card.lead, Figures: []Figure{card.Title("")}}}
	for _, f := range figures {
		if f.title != "" {
			sections = append(sections, Section{Heading: f.title, Finding: f.lead})
		}
		last := &sections[len(sections)-1]
		last.Figures = append(last.Figures, f)
	}
	return Report(title, sections...)
}
