package csvtext

import "testing"

func TestGuard(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "a": "a", "'s-Hertogenbosch": "'s-Hertogenbosch",
		"=1+1": "'=1+1", " =1": "' =1", "@x": "'@x", "'=1": "''=1",
	} {
		if got := Guard(text); got != want {
			t.Errorf("Guard(%q) = %q, want %q", text, got, want)
		}
	}
}
