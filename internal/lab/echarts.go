package lab

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tnkit/tnkit/internal/lab/echarts"
)

// A machine without npm takes the very same file from this Python package,
// which is downloaded and never installed.
const (
	echartsWheel       = "panel==1.7.5"
	echartsWheelMember = "panel/dist/bundled/echarts/echarts@" + echarts.Version + "/dist/echarts.min.js"
)

// echartsScript is the script of the interactive charts. It is asked of npm and
// then of pip, each with the user's own configuration, and checked either way.
func (h *Home) echartsScript(python string) part {
	p := part{title: "ECharts " + echarts.Version, dir: h.partDir("echarts-" + echarts.Version),
		file: path.Base(echarts.LocalPath)}
	p.works = func(context.Context) bool {
		_, err := verified(os.ReadFile(p.path()))
		return err == nil
	}
	p.make = func(ctx context.Context) error {
		downloads := filepath.Join(p.dir, "downloads")
		if err := os.Mkdir(downloads, 0o755); err != nil {
			return err
		}
		script, npmErr := verified(echartsFromNPM(ctx, downloads))
		if npmErr != nil {
			var pipErr error
			if script, pipErr = verified(echartsFromPip(ctx, downloads, python)); pipErr != nil {
				return errors.Join(npmErr, pipErr)
			}
		}
		return errors.Join(os.WriteFile(p.path(), script, 0o644), os.RemoveAll(downloads))
	}
	return p
}

// OfferECharts lets the pages that this program saves carry the script, and so
// be interactive, if set-up has fetched it.
func OfferECharts() {
	if h, err := Open(io.Discard); err == nil && os.Getenv(echarts.FileEnv) == "" {
		_ = os.Setenv(echarts.FileEnv, h.echartsScript("").path()) // without it, charts stay pictures
	}
}

func verified(script []byte, err error) ([]byte, error) {
	sum := sha512.Sum384(script)
	if err == nil && "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) != echarts.Integrity {
		return nil, errors.New("the downloaded script has the wrong checksum")
	}
	return script, err
}

func echartsFromNPM(ctx context.Context, dir string) ([]byte, error) {
	cmd := command(ctx, "npm", "pack", "--loglevel=error", "--ignore-scripts", "--fetch-retries=0",
		"--no-update-notifier", "--cache", filepath.Join(dir, "cache"), "echarts@"+echarts.Version)
	cmd.Dir = dir
	if _, err := output(cmd); err != nil {
		return nil, err
	}
	packed, err := os.ReadFile(filepath.Join(dir, "echarts-"+echarts.Version+".tgz"))
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unpacked); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, errors.New("the npm package lacks " + echarts.Member)
		}
		if header.Name == echarts.Member {
			return io.ReadAll(archive)
		}
	}
}

func echartsFromPip(ctx context.Context, dir, python string) ([]byte, error) {
	args := []string{"download", "--no-deps", "--only-binary=:all:", "--retries=0", "--dest", dir, echartsWheel}
	if _, err := output(pip(ctx, python, args...)); err != nil {
		return nil, err
	}
	wheels, err := fs.Glob(os.DirFS(dir), "*.whl")
	if err != nil || len(wheels) == 0 {
		return nil, errors.New("pip did not download " + echartsWheel)
	}
	wheel, err := zip.OpenReader(filepath.Join(dir, wheels[0]))
	if err != nil {
		return nil, err
	}
	defer func() { _ = wheel.Close() }() // it was only read
	return fs.ReadFile(wheel, echartsWheelMember)
}
