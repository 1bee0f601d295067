package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const scriptName = "<script>alert(1)</script>"

func scriptStudy(replicates int) string {
	return fmt.Sprintf(`name: %[1]q
kind: selection
seed: 4711
replicates: %[2]d
n: [20, 40]
criteria: [l1-cdf]
reference: {graphs: 10}
generate:
  - {group: %[1]q, model: er, p: 0.2}
candidates:
  - {model: er, p: [0.1, 0.2, 0.3]}
  - {model: grg, r: [0.2, 0.3, 0.4]}
`, scriptName, replicates)
}

// tab is a page in a headless browser, with all that it has requested and complained of.
type tab struct {
	ctx                  context.Context
	mu                   sync.Mutex
	requests, complaints []string
}

// openTab skips the test without a browser. SPECGRID_BROWSER names one, and makes its absence a failure.
func openTab(t *testing.T, address string) *tab {
	t.Helper()
	program := os.Getenv("SPECGRID_BROWSER")
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if program == "" {
			program, _ = exec.LookPath(name)
		}
	}
	if program == "" {
		t.Skip("no Chromium on PATH, and SPECGRID_BROWSER is not set")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &tab{ctx: ctx}
	if err := chromedp.Listen(ctx, b.record); err != nil {
		t.Fatal(err)
	}
	if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *log.EventEntryAdded, *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *page.EventJavascriptDialogOpening:
		text, _ := json.Marshal(e)
		b.complaints = append(b.complaints, fmt.Sprintf("%T %s", e, text))
	}
}

func (b *tab) holds(t *testing.T, expression string) bool {
	t.Helper()
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return holds
}

func (b *tab) await(t *testing.T, expression string) {
	t.Helper()
	eventually(t, expression, func() bool { return b.holds(t, expression) })
}

// check fails the test unless figures are drawn, the name is text, and the page has quietly kept to its own address.
func (b *tab) check(t *testing.T, own string, scripts int) {
	t.Helper()
	for _, expression := range []string{
		`document.querySelector("h1").textContent === NAME && document.title.startsWith(NAME)`,
		`document.querySelector("pre").textContent.includes(NAME) && document.querySelector("main h3").textContent.includes(NAME)`,
		`[...document.querySelectorAll("svg text")].some(e => e.textContent.includes(NAME))`,
		`[...document.querySelectorAll("figure svg")].every(e => e.getBoundingClientRect().height > 100 && e.querySelector("path"))`,
		`document.querySelector("dl:has(+ nav)").textContent.includes("Seed4711")`,
		fmt.Sprint("document.scripts.length === ", scripts),
	} {
		if !b.holds(t, strings.ReplaceAll(expression, "NAME", "'"+scriptName+"'")) {
			t.Errorf("false on the page: %s", expression)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) > 0 || len(b.requests) == 0 {
		t.Errorf("%d requests were seen, and these complaints: %q", len(b.requests), b.complaints)
	}
	for _, request := range b.requests {
		if !strings.HasPrefix(request, own) && !strings.HasPrefix(request, "data:") {
			t.Errorf("the page asked for %s", request)
		}
	}
}

// tunnel forwards another local port to an address, as ssh -L does, and returns the URL.
func tunnel(t *testing.T, to string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(dst, src net.Conn) {
		_, _ = io.Copy(dst, src)
		_ = dst.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", to); err != nil {
				_ = near.Close()
			} else {
				go relay(near, far)
				go relay(far, near)
			}
		}
	}()
	return fmt.Sprintf("http://localhost:%d/", listener.Addr().(*net.TCPAddr).Port)
}

func TestReportInABrowser(t *testing.T) {
	dir := t.TempDir()
	specgrid(t, dir, "run", writeFile(t, dir, "study.yaml", scriptStudy(20)), "--out", "out")
	// Away from its folder, the page must still be whole.
	alone := writeFile(t, t.TempDir(), "report.html", readFile(t, dir, "out", "report.html"))
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(alone), "/")}).String()
	b := openTab(t, address)
	b.check(t, address, 0)
	if !b.holds(t, `document.querySelectorAll("figure svg").length === 1 && !document.querySelector(".notice")`) {
		t.Error("a figure is missing, or a whole run has a notice")
	}

	// The checks above mean something only if a complaint would have been heard.
	b.holds(t, `console.error("heard"), true`)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.complaints) != 1 {
		t.Errorf("complaints: %q", b.complaints)
	}
}

func TestLivePageInABrowser(t *testing.T) {
	dir := t.TempDir()
	killRun := start(t, dir, "run", writeFile(t, dir, "study.yaml", scriptStudy(1_000_000)), "--out", "out",
		"--threads", "0", "--listen", "127.0.0.1:0", "--http", "0")
	var served []string
	eventually(t, "the run serves its page and writes join.json", func() bool {
		served = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/`).FindStringSubmatch(readFile(t, dir, "run.log"))
		_, err := os.Stat(filepath.Join(dir, "out", "join.json"))
		return served != nil && err == nil
	})
	address := tunnel(t, served[1])
	b := openTab(t, address)
	b.await(t, `document.body.innerText.includes("No worker") && !document.querySelector("figure")`)

	killWorker := start(t, dir, "worker", filepath.Join("out", "join.json"), "--threads", "1")
	b.await(t, `/Workers: 1/.test(document.body.innerText) && document.querySelector("progress").value > 0`)
	killWorker()
	b.await(t, `document.querySelector("figure") !== null && document.body.innerText.includes("Partial run")`)
	b.check(t, address, 1)
	secrets := regexp.MustCompile(`[\w+/-]{24,}`).FindAllString(readFile(t, dir, "out", "join.json"), -1)
	if len(secrets) == 0 {
		t.Error("join.json holds no secret to look for")
	}
	for _, secret := range secrets {
		if b.holds(t, fmt.Sprintf("document.documentElement.outerHTML.includes(%q)", secret)) {
			t.Error("the page shows part of join.json")
		}
	}

	killRun()
	b.await(t, `!document.getElementById("offline").hidden`)
}
