package snap

// Store holds a network's snapshots. A temporal network embeds one under a
// private name, so that the project's own packages reach the layout through [Of]
// and [With], and the public API does not mention it.
type Store struct{ matrix Matrix }

// NewStore returns a store that holds m.
func NewStore(m Matrix) Store { return Store{m} }

// Holder is a pointer to a struct that embeds a [Store].
type Holder interface{ store() *Store }

func (s *Store) store() *Store { return s }

// Of returns a network's snapshots, with column j for its link j.
func Of(net Holder) Matrix { return net.store().matrix }

// With returns a copy of a network with other snapshots of the same links. Their
// weights must be finite.
func With[N any, P interface {
	*N
	Holder
}](net P, m Matrix) P {
	_, want := Of(net).Dims()
	if _, links := m.Dims(); links != want {
		panic("snap: the snapshots have another number of links than the network")
	}
	with := *net
	P(&with).store().matrix = m
	return &with
}
