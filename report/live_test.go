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
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
)

const token = "the-token-of-this-run"

// emptyStore counts the scans of a store that holds nothing.
type emptyStore struct {
	scans int
	err   error
}

func (s *emptyStore) Scan(sim.Key, int, func(int, sim.Result) error) error {
	s.scans++
	return s.err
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
	r.Header.Set("Authorization", "Bearer "+token)
	h.ServeHTTP(w, r)
	return w
}

func TestLivePageOnlyReadsAndOnlyForThisMachine(t *testing.T) {
	run := emptyRun(t, new(emptyStore))
	h := NewLive(token, func() (Snapshot, Progress) {
		return run, Progress{Done: 1, Total: 5, Percent: 4, ETA: 90 * time.Second, Workers: []Worker{{Name: "<b>w", Threads: 2}}}
	})
	mustHold(t, ask(h, "GET", "localhost", "/").Body.String(), "1 of 5", `<progress value="4" max="100"`, "1m30s", "&lt;b&gt;w", "Partial run: 0 of 5")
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

func TestEveryPathNeedsTheToken(t *testing.T) {
	live := NewLive(token, func() (Snapshot, Progress) { panic("the run was read") })
	for _, path := range []string{"/", "/progress", "/results", "/end", "/other"} {
		for _, given := range []string{"", token[1:], token + "x", strings.ToUpper(token)} {
			for _, inHeader := range []bool{false, true} {
				w, r := httptest.NewRecorder(), httptest.NewRequest("GET", "http://localhost"+path+"?token="+given, nil)
				if inHeader {
					r.URL.RawQuery = ""
					r.Header.Set("Authorization", "Bearer "+given)
				}
				if live.ServeHTTP(w, r); w.Code != 403 || w.Header().Get("Referrer-Policy") != "no-referrer" || w.Header().Get("Set-Cookie") != "" {
					t.Errorf("%s with %q: %d %v", path, given, w.Code, w.Header())
				}
			}
		}
	}
}

func TestOnlyAWatchedRunWaitsAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run, began := emptyRun(t, new(emptyStore)), time.Now()
		snapshot := func() (Snapshot, Progress) { return run, Progress{Total: 5, Workers: []Worker{{}}} }
		if NewLive(token, snapshot).End(Finished, new(Drafts)) || time.Since(began) > 0 {
			t.Error("a run that nobody watches waits")
		}
		live, answer := NewLive(token, snapshot), make(chan *httptest.ResponseRecorder)
		go func() { answer <- ask(live, "GET", "localhost", "/end") }()
		ask(live, "GET", "localhost", "/progress")
		time.Sleep(2 * time.Minute)
		mustHold(t, ask(live, "GET", "localhost", "/progress").Body.String(), "no new result for 2m0s")
		if !live.End(Interrupted, new(Drafts)) {
			t.Error("the watcher was not noticed")
		}
		w := <-answer
		mustHold(t, w.Header().Get("Specgrid-Ending")+w.Body.String(), "interrupted", "Partial run: 0 of 5")
	})
}

func TestPollingIsCheap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, snapshots, done := new(emptyStore), 0, int64(0)
		run := emptyRun(t, store)
		h := NewLive(token, func() (Snapshot, Progress) {
			snapshots++
			return run, Progress{Done: done}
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
	run := emptyRun(t, &emptyStore{err: errors.New("secret")})
	w := ask(NewLive(token, func() (Snapshot, Progress) { return run, Progress{} }), "GET", "localhost", "/")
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
	server := httptest.NewUnstartedServer(NewLive(token, func() (Snapshot, Progress) { return run, Progress{} }))
	server.Listener = namedListener{server.Listener, "node.example"}
	server.Start()
	defer server.Close()
	request, _ := http.NewRequest("GET", server.URL+"?token="+token, nil)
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
