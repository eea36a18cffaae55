package gof

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// A shard file is a gzip stream, whose checksum covers everything. It holds a
// line with the format's version, a line of JSON with the header, and the rows as
// little-endian float64. Version 2 added keys to the header and changed nothing else.
const (
	signature     = "tnkit gof shard %d\n"
	formatVersion = 2
	maxHeader     = 1 << 20
	extension     = ".shard"
)

// Save writes the shard into a folder, which it creates if need be, and returns
// the path of the file. A job that is killed leaves no half-written shard. Saving
// replaces the same shard of the same test, and never that of another.
func (s *Shard) Save(folder string) (path string, err error) {
	path, err = s.save(folder)
	return path, atomicfile.Saved(err)
}

func (s *Shard) save(folder string) (path string, err error) {
	if s == nil || s.rows == nil {
		return "", errors.New("only a shard that was simulated or read can be saved")
	}
	path = filepath.Join(folder, fmt.Sprintf("%0*d-of-%d%s", len(fmt.Sprint(s.Shards)), s.Shard, s.Shards, extension))
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	if old, err := readFile(path); err == nil && old.differs(s) != "" {
		return "", fmt.Errorf("%v is there already and belongs to another test: %s; remove it or use another folder",
			old, old.differs(s))
	}
	return path, atomicfile.Write(path, s.write)
}

func (s *Shard) write(w io.Writer) error {
	z := gzip.NewWriter(w)
	fmt.Fprintf(z, signature, s.version) // z keeps an error for the next call
	if err := json.NewEncoder(z).Encode(s.header); err != nil {
		return err
	}
	for _, row := range s.rows {
		if err := binary.Write(z, binary.LittleEndian, row); err != nil {
			return err
		}
	}
	return z.Close()
}

// ReadShards reads the files that [Shard.Save] wrote. A folder stands for all
// the files in it that end in ".shard".
func ReadShards(paths ...string) ([]*Shard, error) {
	var shards []*Shard
	for _, path := range paths {
		files, err := shardFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			atomicfile.Protect(file)
			s, err := readFile(file)
			if err != nil {
				return nil, err
			}
			shards = append(shards, s)
		}
	}
	return shards, nil
}

func shardFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // opening it gives the better error
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, extension) && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(path, name))
		}
	}
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s holds no %s files", path, extension)
	}
	return files, err
}

func readFile(path string) (*Shard, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	s, err := read(file)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%s is truncated; copy or compute that shard again", path)
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read as a shard: %w", path, err)
	}
	s.path = path
	return s, nil
}

func read(file io.Reader) (*Shard, error) {
	z, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	r, s := bufio.NewReaderSize(z, maxHeader), new(Shard)
	if err := s.readHeader(r); err != nil {
		return nil, err
	}
	first, end := s.span()
	bytes := make([]byte, 0, 8<<10)
	for range 1 + end - first {
		// The row grows as its values arrive, whatever length the header claims.
		row := make([]float64, 0, min(s.rowLength(), maxHeader))
		for left := s.rowLength(); left > 0; left -= len(bytes) / 8 {
			bytes = bytes[:min(8*left, cap(bytes))]
			if _, err := io.ReadFull(r, bytes); err != nil {
				return nil, err
			}
			for i := 0; i < len(bytes); i += 8 {
				row = append(row, math.Float64frombits(binary.LittleEndian.Uint64(bytes[i:])))
			}
		}
		s.rows = append(s.rows, row)
	}
	switch _, err := r.ReadByte(); { // reaching the end verifies the checksum
	case err == nil:
		return nil, errors.New("it holds more values than its header says")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return s, nil
}

func (s *Shard) readHeader(r *bufio.Reader) error {
	line, err := r.ReadSlice('\n')
	if err != nil {
		return err
	}
	if _, err := fmt.Sscanf(string(line), signature, &s.version); err != nil {
		return errors.New("it is another kind of file")
	}
	if s.version < 1 || s.version > formatVersion {
		return fmt.Errorf("its format has version %d and this release knows versions 1 to %d; use a newer tnkit",
			s.version, formatVersion)
	}
	if line, err = r.ReadSlice('\n'); err != nil {
		return err
	}
	if err := json.Unmarshal(line, &s.header); err != nil {
		return err
	}
	if err := s.check(); err != nil {
		return err
	}
	if err := s.checkShard(); err != nil {
		return err
	}
	return fitsMemory(s.Replicates, s.rowLength())
}

// storedAxis is a time axis that keeps the name of its zone in JSON.
type storedAxis temporal.Axis

type axisFields struct {
	Start  float64       `json:"start"`
	Step   float64       `json:"step"`
	Unit   temporal.Unit `json:"unit"`
	Origin time.Time     `json:"origin,omitzero"`
	Zone   string        `json:"zone"`
}

func (a storedAxis) String() string {
	axis := temporal.Axis(a)
	return fmt.Sprintf("steps of %s from %s", a.Unit.Format(axis.Width()), axis.Label(0))
}

func (a storedAxis) MarshalJSON() ([]byte, error) {
	return json.Marshal(axisFields{a.Start, a.Step, a.Unit, a.Origin, a.Origin.Location().String()})
}

func (a *storedAxis) UnmarshalJSON(text []byte) error {
	var f axisFields
	if err := json.Unmarshal(text, &f); err != nil {
		return err
	}
	// A zone without a name, or one unknown here, keeps the origin's offset.
	if zone, err := time.LoadLocation(f.Zone); err == nil && f.Zone != "" && zone != time.Local {
		f.Origin = f.Origin.In(zone)
	}
	*a = storedAxis{Start: f.Start, Step: f.Step, Unit: f.Unit, Origin: f.Origin}
	return nil
}
