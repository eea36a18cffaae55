package progress

import "testing"

func TestOnlyTheOutermostStageReports(t *testing.T) {
	ctx, watched := Watch(t.Context())
	inside, outer := Start(ctx, 4)
	_, inner := Start(inside, 10)
	inner.Add(10)
	outer.Add(1)
	if got := watched.Fraction(); got != 0.25 {
		t.Fatalf("fraction %v, want 0.25", got)
	}
	if Start(ctx, 2); watched.Fraction() != 0 {
		t.Fatal("a new stage does not start at zero")
	}
}
