package service

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/traceveil/traceveil/pipeline"
)

const (
	watchEvery = time.Second
	// maxWatchDepth also ends a cycle of symbolic links.
	maxWatchDepth = 8
)

// A Loader builds the engine anew from files.
type Loader struct {
	Load  func() (*pipeline.Engine, error)
	Paths func() []string // the files and folders that Load reads
}

// Watch reloads the engine when its files change, or on a signal, until ctx ends.
// A load that fails leaves the last good engine in use.
//
// It polls, which also sees Kubernetes swap a ConfigMap's links, and waits for the
// files to hold still, so that it does not load one that is half written.
func (s *Service) Watch(ctx context.Context, loader Loader, signals <-chan os.Signal) {
	look := func() string {
		s.loading.Lock()
		defer s.loading.Unlock()
		return fingerprint(loader.Paths())
	}
	loaded := look()
	seen := loaded
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		case <-tick:
			before := seen
			if seen = look(); seen != before || seen == loaded {
				continue
			}
		}
		loaded = seen
		if err := s.Reload(loader); err != nil {
			s.cfg.Log.Error().Err(err).Str("policy", s.Engine().Version()).Msg("reload failed; keeping the last good policy")
		}
	}
}

// Reload puts a new engine in use, unless it fails to load.
func (s *Service) Reload(loader Loader) error {
	s.loading.Lock()
	defer s.loading.Unlock()
	engine, err := loader.Load()
	if err != nil {
		s.metrics.reloads.WithLabelValues("failed").Inc()
		return err
	}
	s.use(engine)
	s.metrics.reloads.WithLabelValues("ok").Inc()
	s.cfg.Log.Info().Str("policy", engine.Version()).Msg("reloaded")
	return nil
}

// AwaitEngine waits for [Config.Complete], and returns [ErrStarting] if ctx ends first.
func (s *Service) AwaitEngine(ctx context.Context) error {
	if s.cfg.Complete == nil {
		return nil
	}
	select {
	case <-s.cfg.Complete:
		return nil
	case <-ctx.Done():
		return ErrStarting
	}
}

func fingerprint(paths []string) string {
	var text strings.Builder
	var visit func(path string, depth int)
	visit = func(path string, depth int) {
		info, err := os.Stat(path)
		if err != nil {
			return
		}
		if !info.IsDir() {
			fmt.Fprintln(&text, path, info.Size(), info.ModTime().UnixNano())
			return
		}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if depth < maxWatchDepth && !strings.HasPrefix(entry.Name(), ".") {
				visit(filepath.Join(path, entry.Name()), depth+1)
			}
		}
	}
	for _, path := range paths {
		visit(path, 0)
	}
	return text.String()
}
