package report

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"specgrid/sim"
	"specgrid/sim/study"
)

// emptyStore counts the scans of a store that holds nothing.
type emptyStore struct{ scans int }

func (s *emptyStore) Scan(sim.Key, int, func(int, sim.Result) error) error {
	s.scans++
	return nil
}

func emptyRun(t *testing.T, store *emptyStore) Snapshot {
	t.Helper()
	s, err := study.Parse("s.yaml", []byte("{name: s, kind: density, seed: 1, replicates: 5, n: 20, generate: [{model: er, p: 0.5}]}"))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		t.Fatal(err)
	}
	return Snapshot{Plan: plan, Results: store}
}

func ask(h http.Handler, method, host, path string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, nil)
	r.Host = host
	h.ServeHTTP(w, r)
	return w
}

func TestLivePageOnlyReadsAndOnlyForThisMachine(t *testing.T) {
	run := emptyRun(t, new(emptyStore))
	h := Live(func() (Snapshot, Progress, error) {
		return run, Progress{Done: 1, Total: 5, ETA: 90 * time.Second, Workers: []Worker{{Name: "<b>w", Threads: 2}}}, nil
	})
	mustHold(t, ask(h, "GET", "localhost", "/").Body.String(), "1 of 5", "1m30s", "&lt;b&gt;w", "Partial run: 0 of 5")
	for _, c := range []struct {
		method, host, path string
		status             int
	}{
		{"GET", "localhost:9999", "/", 200}, // a tunnel's port
		{"GET", "127.0.0.1:1", "/progress", 200},
		{"GET", "[::1]:1", "/results", 200},
		{"GET", "rebound.example:8080", "/", 403},
		{"GET", "localhost.rebound.example", "/results", 403},
		{"GET", "127.0.0.1.rebound.example", "/progress", 403},
		{"POST", "localhost", "/", 405},
		{"GET", "localhost", "/join.json", 404},
		{"GET", "localhost", "/store.db", 404},
	} {
		if got := ask(h, c.method, c.host, c.path).Code; got != c.status {
			t.Errorf("%v: status %d", c, got)
		}
	}
}

func TestPollingIsCheap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, snapshots, done := new(emptyStore), 0, int64(0)
		run := emptyRun(t, store)
		h := Live(func() (Snapshot, Progress, error) {
			snapshots++
			return run, Progress{Done: done}, nil
		})
		newer := "/results?after=" + ask(h, "GET", "localhost", "/results").Header().Get("Specgrid-Edition")
		once := store.scans
		for range 1000 {
			time.Sleep(10 * time.Millisecond)
			if ask(h, "GET", "localhost", "/progress").Code != 200 || ask(h, "GET", "localhost", newer).Code != 204 {
				t.Fatal("unchanged results were sent again")
			}
		}
		if snapshots > 21 || store.scans != once {
			t.Errorf("ten idle seconds took %d snapshots and %d more scans", snapshots, store.scans-once)
		}
		done++
		time.Sleep(resultsLife)
		if ask(h, "GET", "localhost", newer).Code != 200 || store.scans != 2*once {
			t.Error("new results were not sent")
		}
	})
}

func TestSlowValuesAreRenewedRarelyAndBlockNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		made := 0
		c := cache[int]{life: time.Second, make: func(*int) (*int, error) {
			time.Sleep(time.Minute)
			made++
			return new(made), nil
		}}
		_, _ = c.get()
		time.Sleep((restFactor - 1) * time.Minute)
		if v, _ := c.get(); *v != 1 {
			t.Error("renewed too soon")
		}
		time.Sleep(time.Minute)
		go func() { _, _ = c.get() }()
		synctest.Wait()
		if v, _ := c.get(); *v != 1 {
			t.Error("waited for the renewal")
		}
		time.Sleep(2 * time.Minute)
		if v, _ := c.get(); *v != 2 {
			t.Error("not renewed")
		}
	})
}

func TestLiveErrorsRevealNothing(t *testing.T) {
	w := ask(Live(func() (Snapshot, Progress, error) { return Snapshot{}, Progress{}, errors.New("secret") }), "GET", "localhost", "/")
	if w.Code != 503 || strings.Contains(w.Body.String(), "secret") {
		t.Errorf("%d %s", w.Code, w.Body)
	}
}

func TestListenDefaultsToLoopback(t *testing.T) {
	for _, address := range []string{"0", ":0", "127.0.0.1:0"} {
		listener, err := Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			t.Errorf("%q listens on %v", address, listener.Addr())
		}
		_ = listener.Close()
	}
	for _, address := range []string{"", "localhost", "http://localhost:80", "99999"} {
		if _, err := Listen(address); err == nil {
			t.Errorf("%q was accepted", address)
		}
	}
}

func TestTheNameGivenToListenIsAccepted(t *testing.T) {
	run := emptyRun(t, new(emptyStore))
	server := httptest.NewUnstartedServer(Live(func() (Snapshot, Progress, error) { return run, Progress{}, nil }))
	server.Listener = namedListener{server.Listener, "node.example"}
	server.Start()
	defer server.Close()
	request, _ := http.NewRequest("GET", server.URL, nil)
	request.Host = "Node.example:8080"
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(response.Body)
	if err := response.Body.Close(); err != nil || response.StatusCode != 200 {
		t.Errorf("%s: %s", response.Status, body)
	}
}
