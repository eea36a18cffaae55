package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// An entry is a head and some sections of bytes. The head has a word for the
// length of each section, and one for the checksum.
const wordSize = 8

var errDamaged = errors.New("the entry is damaged")

// As views a slice's memory as a slice of another type, which holds no pointers.
// The sections that [Folder.Read] returns are aligned for any such type.
func As[To, From any](values []From) []To {
	var to To
	var from From
	if len(values) == 0 {
		return nil
	}
	length := uintptr(len(values)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(&values[0])), length)
}

// Write stores an entry, unless it is larger than the folder. It does not wait
// for the disk: the checksum finds an entry that a crash has left incomplete.
//
// The entry is dropped if confirm, which runs while it is written, returns an error.
func (f Folder) Write(key string, sections [][]byte, confirm func() error) error {
	room, head := f.Capacity, make([]int64, 0, len(sections)+1)
	for _, section := range sections {
		head = append(head, int64(len(section)))
		room -= int64(len(section))
	}
	if room < 0 {
		return nil
	}
	if err := f.makeRoom(room); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.Dir, filepath.Base(f.path(key))+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone after the rename
	confirmed := make(chan error)
	go func() { confirmed <- confirm() }()
	// The system lets one writer at a time into a file, and a second would only spin.
	sum, err := checksum(parallel.Alone(context.Background()), sections, file.WriteAt)
	_, headErr := file.WriteAt(As[byte](append(head, sum)), 0)
	if err := errors.Join(err, headErr, file.Close(), <-confirmed); err != nil {
		return err
	}
	return os.Rename(file.Name(), f.path(key))
}

// Read returns an entry of the given number of sections.
func (f Folder) Read(ctx context.Context, key string, count int) ([][]byte, error) {
	file, err := os.Open(f.path(key))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	head := make([]int64, count+1)
	info, err := file.Stat()
	if _, readErr := file.ReadAt(As[byte](head), 0); err != nil || readErr != nil {
		return nil, errDamaged
	}
	if err := limit.Memory(float64(info.Size()), "the cached value", "use less data"); err != nil {
		return nil, err
	}
	left := info.Size() - int64(wordSize*len(head))
	sections := make([][]byte, count)
	for i, length := range head[:count] {
		if left -= length; length < 0 || left < 0 {
			return nil, errDamaged
		}
		sections[i] = As[byte](huge.Make[uint64](int(length+wordSize-1) / wordSize))[:length]
	}
	if sum, err := checksum(ctx, sections, file.ReadAt); err != nil || sum != head[count] {
		return nil, errDamaged
	}
	_ = os.Chtimes(f.path(key), time.Time{}, time.Now()) // only the order of eviction depends on it
	return sections, nil
}

// checksum moves the sections to or from their places in a file, piece by piece,
// and hashes them.
func checksum(ctx context.Context, sections [][]byte, move func([]byte, int64) (int, error)) (int64, error) {
	var parts [][]byte
	var offsets []int64
	offset := int64(wordSize * (len(sections) + 1))
	for _, section := range sections {
		for start := 0; start == 0 || start < len(section); start += piece {
			part := section[start:min(start+piece, len(section))]
			parts, offsets = append(parts, part), append(offsets, offset)
			offset += int64(len(part))
		}
	}
	sums := make([]uint64, len(parts))
	err := parallel.For(ctx, len(parts), func(_, i int) error {
		_, err := move(parts[i], offsets[i])
		sums[i] = xxh3.Hash(parts[i])
		return err
	})
	return int64(xxh3.Hash(As[byte](sums))), err
}
