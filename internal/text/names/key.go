package names

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// key identifies a name, and is never zero. The top byte of high is 1 more than the
// length of a short name, which the other bytes then spell, or else longName or
// integerName. A long name is known by 88 bits of a hash with a random seed: the
// chance that any two of 50 million share them is below 1e-11.
type key struct {
	low  uint64
	high uint32
}

const (
	keySize     = 12
	shortName   = keySize - 1
	longName    = 0xff << 24
	integerName = 0xfe << 24
)

var seed, otherSeed, thirdSeed = rand.Uint64(), rand.Uint64() | 1<<63, rand.Uint64() | 1

func keyOf(name []byte) key {
	if len(name) > shortName {
		hash := xxh3.Hash128Seed(name, seed)
		return key{hash.Lo, uint32(hash.Hi) | longName}
	}
	var padded [keySize]byte
	return shortKey(&padded, copy(padded[:], name))
}

// shortKey returns the key of the name that is the first n bytes of a text.
func shortKey(text *[keySize]byte, n int) key {
	mask := &keyMasks[uint(n)%uint(len(keyMasks))]
	low, high := binary.LittleEndian.Uint64(text[:]), binary.LittleEndian.Uint32(text[8:])
	return key{low & mask.low, high&mask.high | uint32(n+1)<<24}
}

// keyMasks has, for each length, the bits of a key that a name of that length fills.
var keyMasks = func() (masks [16]key) {
	for n := range keySize {
		masks[n] = key{1<<(8*n) - 1, 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// hash mixes a key by the folded multiplication of wyhash, and then by Dietzfelbinger's
// multiply-shift, with seeds that a file cannot know.
func (k key) hash() uint32 {
	high, low := bits.Mul64(k.low^seed, uint64(k.high)^otherSeed)
	return uint32((high ^ low) * thirdSeed >> 32)
}
