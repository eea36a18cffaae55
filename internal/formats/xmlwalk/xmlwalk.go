// Package xmlwalk visits the elements of an XML document in order, without
// building its tree and within a limit on nesting. Namespaces do not count.
package xmlwalk

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// MaxDepth bounds the nesting of elements. Workbooks and GEXF files reach about 10.
const MaxDepth = 64

// Element is an opening tag.
type Element struct {
	Name, Parent string
	attributes   []xml.Attr
}

// Get returns the value of an attribute, or the empty text.
func (e Element) Get(name string) string {
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// ErrStop is returned by a visitor to end the walk, which then succeeds.
var ErrStop = errors.New("enough has been read")

// Walk calls enter at each opening tag, and leave, unless nil, at each closing
// one. The text is what stands between that tag and the one before, and holds
// during the call. Entities that a document declares are never expanded.
func Walk(r io.Reader, enter func(Element) error, leave func(e Element, text []byte) error) error {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	err := walk(decoder, enter, leave)
	if errors.Is(err, ErrStop) {
		return nil
	}
	return err
}

func walk(decoder *xml.Decoder, enter func(Element) error, leave func(Element, []byte) error) error {
	open := []Element{{}} // the document itself comes first
	var text []byte
	for {
		token, err := decoder.RawToken()
		innermost := open[len(open)-1]
		switch {
		case errors.Is(err, io.EOF) && len(open) == 1:
			return nil
		case errors.Is(err, io.EOF):
			return fmt.Errorf("the XML is cut short within <%.40s>", innermost.Name)
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
			continue
		case xml.StartElement:
			if len(open) > MaxDepth {
				return fmt.Errorf("%w: the XML is nested over %d deep", limit.ErrTooLarge, MaxDepth)
			}
			open = append(open, Element{token.Name.Local, innermost.Name, token.Attr})
			err = enter(open[len(open)-1])
		case xml.EndElement:
			if len(open) == 1 || token.Name.Local != innermost.Name {
				line, _ := decoder.InputPos()
				return fmt.Errorf("line %d of the XML closes <%.40s>, which is not open", line, token.Name.Local)
			}
			open = open[:len(open)-1]
			if leave != nil {
				err = leave(innermost, text)
			}
		default:
			continue
		}
		if err != nil {
			return err
		}
		text = text[:0]
	}
}
