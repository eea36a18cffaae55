package kernel

import (
	"sync"
	"time"
)

// settleTime is how long after a failure a cell still counts as queued. Run All
// sends its cells together, but a syntax error is found before the last arrives.
const settleTime = 150 * time.Millisecond

// Queue counts the cells that were sent for execution, to abort those that wait
// behind one that fails. The zero value is ready to use.
type Queue struct {
	mu                          sync.Mutex
	arrived, begun, lastAborted int
	// lastBehind is the last cell that was sent while another had not ended.
	lastBehind, ended int
}

// Arrive notes a cell, and reports whether it has to wait for another.
func (q *Queue) Arrive() (waits bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.arrived++
	if waits = q.arrived > q.ended+1; waits {
		q.lastBehind = q.arrived
	}
	return waits
}

// Turn describes the cell that is next.
type Turn struct {
	Aborted  bool // a cell before it failed while it waited
	Waited   bool // it was sent together with earlier cells
	Followed bool // others wait behind it
}

// Begin takes the next cell.
func (q *Queue) Begin() Turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.begun++
	return Turn{Aborted: q.begun <= q.lastAborted, Waited: q.begun <= q.lastBehind, Followed: q.begun < q.arrived}
}

// End notes that the cell has ended. It must be called before the front end
// hears of that, so that no cell which is sent afterwards is aborted.
func (q *Queue) End(failed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for failed && q.lastAborted < q.arrived {
		q.lastAborted = q.arrived
		q.mu.Unlock()
		time.Sleep(settleTime)
		q.mu.Lock()
	}
	q.ended++
}
