//go:build integration

package integration

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

var binary = sync.OnceValue(func() string {
	path := tool("traceveil")
	if out, err := exec.Command("go", "build", "-o", path, "../cmd/traceveil").CombinedOutput(); err != nil {
		panic(string(out))
	}
	return path
})

func command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.Command(binary(), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "AWS_ACCESS_KEY_ID="+serverUser, "AWS_SECRET_ACCESS_KEY="+password("minio"))
	return cmd
}

// writeFile returns the file's path.
func writeFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

type syncBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

// A worker is one process of `traceveil run`.
type worker struct {
	t   testing.TB
	cmd *exec.Cmd
	log syncBuffer
	url string
}

func startWorker(t testing.TB, v *testVault, args ...string) *worker {
	t.Helper()
	return launch(t, command(t, slices.Concat([]string{"run", "--listen", "127.0.0.1:0"}, v.flags(), args)...), "listening")
}

// launch runs a server until the test ends, and returns once its log has text and a URL.
func launch(t testing.TB, cmd *exec.Cmd, text string) *worker {
	t.Helper()
	w := &worker{t: t, cmd: cmd}
	w.cmd.Stdout, w.cmd.Stderr = &w.log, &w.log
	testkit.Check(t, w.cmd.Start())
	t.Cleanup(func() {
		crashed := w.cmd.ProcessState != nil && !w.cmd.ProcessState.Exited() // on purpose
		if w.kill(); t.Failed() && !crashed {
			log := w.log.String()
			t.Logf("worker %d:\n%s", w.cmd.Process.Pid, log[max(len(log)-3000, 0):])
		}
	})
	w.awaitLog(text)
	w.url = regexp.MustCompile(`"(?:url|link)":"(https?://[^/"]+)`).FindStringSubmatch(w.log.String())[1]
	return w
}

func (w *worker) awaitLog(text string) {
	w.t.Helper()
	eventually(w.t, "the log says "+text, func() bool { return strings.Contains(w.log.String(), text) })
}

func (w *worker) kill() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

// stop sends SIGTERM, and expects a clean exit.
func (w *worker) stop() {
	w.t.Helper()
	testkit.Check(w.t, w.cmd.Process.Signal(syscall.SIGTERM))
	testkit.Check(w.t, w.cmd.Wait())
}

func (w *worker) get(path string) (int, string) {
	response, err := http.Get(w.url + path)
	testkit.Check(w.t, err)
	defer response.Body.Close()
	return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body)))
}

func (w *worker) awaitStatus(path string, want int) {
	w.t.Helper()
	eventually(w.t, path+" answers "+strconv.Itoa(want), func() bool { status, _ := w.get(path); return status == want })
}

// metric sums the series that begin with name.
func (w *worker) metric(name string) (sum float64) {
	_, text := w.get("/metrics")
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); strings.HasPrefix(line, name) {
			sum += testkit.Must(strconv.ParseFloat(fields[len(fields)-1], 64))
		}
	}
	return sum
}

// A backend is an OTLP destination that can be made to fail or hang.
type backend struct {
	*httptest.Server
	down, stalled atomic.Bool
	received      syncBuffer // each request's credentials and body
}

func newBackend(t testing.TB) *backend {
	b := new(backend)
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if b.stalled.Load() {
			_, _ = io.Copy(io.Discard, r.Body)
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
			return
		}
		body, err := io.ReadAll(r.Body)
		if err != nil || b.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		_, _ = b.received.Write(append([]byte(r.Header.Get("Authorization")+"\n"), body...))
	}))
	t.Cleanup(b.Close)
	return b
}
