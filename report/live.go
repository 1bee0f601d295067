package report

import (
	"context"
	"html/template"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressLife = 500 * time.Millisecond
	resultsLife  = 2 * time.Second
	// restFactor keeps the page's work under a twentieth of one core, however large the store grows.
	restFactor = 20
)

// Live serves the report of a run that is going on, with its progress. It only reads.
// However often it is asked, it takes a snapshot at most twice a second and tabulates far less often.
func Live(snapshot func() (Snapshot, Progress, error)) http.Handler {
	l := &live{}
	l.state.make = func(*state) (*state, error) {
		run, progress, err := snapshot()
		return &state{run, progress}, err
	}
	l.state.life, l.results.life, l.results.make = progressLife, resultsLife, l.tabulate

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", serve(l.page))
	mux.Handle("GET /progress", serve(l.progress))
	mux.Handle("GET /results", serve(l.newResults))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !ownHost(r) {
			http.Error(w, "Open this page as localhost, by IP address, or by the name given to --http.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

type live struct {
	state   cache[state]
	results cache[edition]
}

type state struct {
	run      Snapshot
	progress Progress
}

// edition is the results as they stood when a number of graphs were done.
type edition struct {
	id   string
	done int64
	html template.HTML
}

func serve(answer func(http.Header, *http.Request) (template.HTML, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch html, err := answer(w.Header(), r); {
		case err != nil:
			// The error may name paths, which are not for every viewer.
			http.Error(w, "The results cannot be read just now.", http.StatusServiceUnavailable)
		case html == "":
			w.WriteHeader(http.StatusNoContent)
		default:
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, string(html)) // The viewer has left.
		}
	}
}

func (l *live) page(http.Header, *http.Request) (template.HTML, error) {
	results, err := l.results.get()
	if err != nil {
		return "", err
	}
	now, err := l.state.get()
	if err != nil {
		return "", err
	}
	p := newPage(now.run.Plan.Study.Name, results.html)
	p.Policy, p.Script, p.Progress, p.Edition = livePolicy(), template.JS(liveScript), now.progress.view(), results.id
	return render("page", p)
}

func (l *live) progress(http.Header, *http.Request) (template.HTML, error) {
	now, err := l.state.get()
	if err != nil {
		return "", err
	}
	return render("progress", now.progress.view())
}

// newResults answers with nothing if the viewer has the latest edition.
func (l *live) newResults(header http.Header, r *http.Request) (template.HTML, error) {
	results, err := l.results.get()
	if err != nil || results.id == r.URL.Query().Get("after") {
		return "", err
	}
	header.Set("Specgrid-Edition", results.id)
	return results.html, nil
}

func (l *live) tabulate(last *edition) (*edition, error) {
	now, err := l.state.get()
	if err != nil {
		return nil, err
	}
	if last != nil && last.done == now.progress.Done {
		return last, nil
	}
	t, err := now.run.Plan.Tabulate(context.Background(), now.run.Results)
	if err != nil {
		return nil, err
	}
	drawings, omitted, err := draw(t, figuresOfASet)
	if err != nil {
		return nil, err
	}
	html, err := renderResults(now.run, t, drawings, omitted)
	return &edition{strconv.FormatInt(time.Now().UnixNano(), 36), now.progress.Done, html}, err
}

// cache holds a value for its life, or for longer if it was slow to make.
// One caller renews it while the others are given the old value.
type cache[T any] struct {
	make func(last *T) (*T, error)
	life time.Duration

	value    atomic.Pointer[T]
	renewing sync.Mutex
	err      error
	expires  time.Time
}

func (c *cache[T]) get() (*T, error) {
	if !c.renewing.TryLock() {
		if old := c.value.Load(); old != nil {
			return old, nil
		}
		c.renewing.Lock()
	}
	defer c.renewing.Unlock()
	if start := time.Now(); !start.Before(c.expires) {
		var fresh *T
		if fresh, c.err = c.make(c.value.Load()); c.err == nil {
			c.value.Store(fresh)
		}
		c.expires = time.Now().Add(max(c.life, restFactor*time.Since(start)))
	}
	return c.value.Load(), c.err
}
