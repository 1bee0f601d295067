package tests

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

// tunnel forwards a local port to the latest run, as ssh -L does. While stalled is locked, nothing passes.
type tunnel struct {
	address string
	to      atomic.Value
	stalled sync.RWMutex
}

type stallingWriter struct {
	io.Writer
	stalled *sync.RWMutex
}

func (w stallingWriter) Write(p []byte) (int, error) {
	w.stalled.RLock()
	defer w.stalled.RUnlock()
	return w.Writer.Write(p)
}

func newTunnel(t *testing.T) *tunnel {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	u := &tunnel{address: fmt.Sprintf("http://localhost:%d/", listener.Addr().(*net.TCPAddr).Port)}
	relay := func(dst, src net.Conn) {
		_, _ = io.Copy(stallingWriter{dst, &u.stalled}, src)
		_ = dst.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", u.to.Load().(string)); err != nil {
				_ = near.Close()
			} else {
				go relay(near, far)
				go relay(far, near)
			}
		}
	}()
	return u
}

// liveRun is a run that computes nothing until it is given a worker.
type liveRun struct {
	*exec.Cmd
	dir, token string
}

// startRun gives the run a random token if token is empty.
func (u *tunnel) startRun(t *testing.T, study, token string) liveRun {
	dir := t.TempDir()
	cmd := start(t, dir, []string{"SPECGRID_TOKEN=" + token}, "run", writeFile(t, dir, "study.yaml", study), "--out", "out",
		"--threads", "0", "--listen", "127.0.0.1:0", "--http", "0")
	var served []string
	eventually(t, "the run serves its page and writes join.json", func() bool {
		served = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/\?token=(\w{26})`).FindStringSubmatch(readFile(t, dir, "run.log"))
		_, err := os.Stat(filepath.Join(dir, "out", "join.json"))
		return served != nil && err == nil
	})
	u.to.Store(served[1])
	return liveRun{cmd, dir, served[2]}
}

func (r liveRun) startWorker(t *testing.T) *exec.Cmd {
	return start(t, r.dir, nil, "worker", filepath.Join("out", "join.json"), "--threads", "1")
}

// awaitState waits until the banner says some words, and checks that it is in view.
func (b *tab) awaitState(t *testing.T, words string) {
	t.Helper()
	b.await(t, fmt.Sprintf(`/%s/.test(document.getElementById("state").textContent)`, words))
	b.expect(t, `scrollY > 100 && document.elementFromPoint(30, 15).closest("#banner") !== null`)
}

func TestLivePageKeepsTheReadersPlace(t *testing.T) {
	t.Parallel()
	u := newTunnel(t)
	run := u.startRun(t, scriptStudy(1_000_000), "")
	b := openTab(t, u.address+"?token="+run.token)
	// In so narrow a window a figure scrolls sideways.
	b.do(t, chromedp.EmulateViewport(280, 300))
	b.expect(t, `document.body.innerText.includes("No worker") && !document.querySelector("figure")`,
		`window.read = document.querySelector("pre"), read.scrollIntoView(), window.place = read.getBoundingClientRect().top, window.offset = scrollY,
		getSelection().setBaseAndExtent(read.firstChild, 0, read.firstChild, 4), true`)
	const stays = `read.isConnected && Math.abs(read.getBoundingClientRect().top - place) <= 1`

	worker := run.startWorker(t)
	b.await(t, `/Workers: 1/.test(document.body.innerText) && document.querySelector("figure") !== null`)
	b.expect(t, stays, `scrollY > offset + 300`, `getSelection().toString() === "name"`,
		`[...document.querySelectorAll("#findings h2, main h3")].every(e => e.innerText.includes("partial run"))`,
		`[...document.querySelectorAll("svg")].every(e => e.textContent.includes("Partial run"))`,
		`window.read = document.querySelector(".narrow"), read.scrollIntoView(), read.scrollLeft = 30, window.place = read.getBoundingClientRect().top,
		getSelection().selectAllChildren(document.querySelectorAll("td.label")[1]), window.drawn = read.textContent, true`)
	b.await(t, `read.textContent !== drawn`)
	kill(worker)
	b.expect(t, stays, `read.scrollLeft === 30`, `getSelection().toString() === "er p=0.2"`)
	b.check(t, u.address, 1)

	secrets := regexp.MustCompile(`[\w+/-]{24,}`).FindAllString(readFile(t, run.dir, "out", "join.json"), -1)
	if len(secrets) == 0 {
		t.Error("join.json holds no secret to look for")
	}
	for _, secret := range append(secrets, run.token) {
		b.expect(t, fmt.Sprintf("!document.documentElement.outerHTML.includes(%q)", secret))
	}
	kill(run.Cmd)
	b.awaitState(t, "cannot be reached")
	b.expect(t, stays)
}

func TestLivePageSaysHowEachRunEnds(t *testing.T) {
	if t.Parallel(); runtime.GOOS == "windows" {
		t.Skip("no way to send Ctrl-C")
	}
	u := newTunnel(t)
	first := u.startRun(t, scriptStudy(20), "")
	b := openTab(t, u.address+"?token="+first.token)
	b.do(t, chromedp.EmulateViewport(800, 300))
	b.expect(t, `document.querySelector("pre").scrollIntoView(), true`)

	u.stalled.Lock()
	b.awaitState(t, "cannot be reached")
	u.stalled.Unlock()
	b.awaitState(t, "Running")
	must(t, first.Process.Signal(os.Interrupt))
	b.awaitState(t, "^Interrupted.*resumes the run.$")

	second := u.startRun(t, strings.Replace(scriptStudy(20), scriptName, "second", 1), first.token)
	b.await(t, `document.querySelector("h1").textContent === "second" && document.title.startsWith("second")`)
	b.awaitState(t, "Running")
	second.startWorker(t)
	must(t, second.Wait())
	b.awaitState(t, "^Finished.$")
	b.expect(t, `document.querySelector("progress").position === 1 && !document.querySelector("mark")`,
		fmt.Sprintf(`document.querySelector("main").isEqualNode(new DOMParser().parseFromString(%q, "text/html").querySelector("main"))`,
			readFile(t, second.dir, "out", "report.html")))

	u.startRun(t, scriptStudy(20), "")
	b.awaitState(t, "Another run has this port")
	b.expect(t, `document.querySelector("h1").textContent === "second"`)
}
