package main

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestAnswersMustAgree(t *testing.T) {
	nan := math.NaN()
	var theirs answer
	if err := json.Unmarshal(testutil.Must(json.Marshal(answer{"x": {100, 1, nan}})), &theirs); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		ours  answer
		agree bool
	}{
		"close":          {answer{"x": {100, 1.09, nan}}, true},
		"far":            {answer{"x": {100, 1.11, nan}}, false},
		"a filled gap":   {answer{"x": {100, 1, 0}}, false},
		"a new gap":      {answer{"x": {100, nan, nan}}, false},
		"shorter":        {answer{"x": {100, 1}}, false},
		"another result": {answer{"y": {100, 1, nan}}, false},
		"nothing":        {answer{}, false},
	} {
		if err := c.ours.within(1e-3, theirs); (err == nil) != c.agree {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
