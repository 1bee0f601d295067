//go:build unix

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"specgrid/proto"
)

var (
	chaosFaults     = flag.Int("chaos.faults", 24, "faults that TestChaos injects")
	chaosSeed       = flag.Uint64("chaos.seed", 1, "seed of the order, moments and lengths of the faults")
	chaosNamespaces = flag.String("chaos.namespaces", "", "set by scripts/partition-test: worker i runs in the network namespace PREFIX-i")
	chaosAddress    = flag.String("chaos.address", "127.0.0.1", "address of this host at which the workers reach it")
)

const (
	chaosWorkers = 3
	chaosLease   = time.Second
)

// chaosStudy grows with the number of faults. A third of its graphs are references, which workers also fetch.
func chaosStudy(faults int) string {
	return fmt.Sprintf(`kind: selection
replicates: %d
n: [30, 60]
criteria: [l1-cdf, kl]
reference: {graphs: %d}
generate:
  - {model: er, p: 0.1}
  - {model: ws, p: 0.3}
candidates:
  - {model: er, p: {from: 0.05, to: 0.25, step: 0.05}}
  - {model: ws, p: {from: 0, to: 1, step: 0.2}}
`, 40*faults, 4*faults)
}

// chaos is one run on real processes, with every worker behind a relay.
type chaos struct {
	*recorder
	dir         string
	rng         *rand.Rand
	coordinator *process
	workers     [chaosWorkers]*process
	relays      [chaosWorkers]*relay
	// late holds deliveries that were taken off the wire, by the fault before which they arrive.
	late   map[int][]*proto.Delivery
	step   int
	audits int
}

type fault struct {
	name   string
	inject func(*chaos)
}

// TestChaos holds the store against the acknowledgements seen on the wire after every death of the coordinator,
// and the tables against those of a clean run.
func TestChaos(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "study.yaml", chaosStudy(*chaosFaults))
	specgrid(t, dir, "run", "study.yaml", "--out", "clean").expect(t, 0)
	_, total := chaosStatus(t, dir, "clean")

	c := &chaos{dir: dir, rng: rand.New(rand.NewPCG(*chaosSeed, 0)), late: map[int][]*proto.Delivery{},
		recorder: &recorder{t: t, out: filepath.Join(dir, "out"), delivered: map[graphID]bool{}, promised: map[graphID][]float64{}}}
	t.Logf("seed %d", *chaosSeed)
	c.startCoordinator()
	c.await("the coordinator listens", func() bool {
		_, err := os.Stat(filepath.Join(c.out, proto.JoinFile))
		return err == nil
	})
	for slot := range chaosWorkers {
		c.relays[slot] = newRelay(t, c.recorder, slot, *chaosAddress)
		c.startWorker(slot)
	}

	// The faults are spread over the first nine tenths of the study.
	share, counts := total*9/10/(*chaosFaults+1), map[string]int{}
	for i, f := range c.schedule() {
		c.step = i
		c.locked(func() { c.allowed = (i + 1) * share })
		c.await("the run goes on", func() bool { return c.progress() > i*share+share/2 })
		c.deliverLate(i)
		f.inject(c)
		counts[f.name]++
	}
	c.deliverLate(math.MaxInt)
	c.locked(func() { c.allowed = math.MaxInt })

	c.coordinator.wait(t).expect(t, 0)
	for _, r := range c.relays {
		r.copyJoin(t)
	}
	for _, worker := range c.workers {
		worker.wait(t).expect(t, 0)
	}
	stored := c.audit()
	if done, _ := chaosStatus(t, dir, "out"); stored != total || done != total {
		t.Errorf("%d results are stored and %d counted, want %d", stored, done, total)
	}
	sameTables(t, filepath.Join(dir, "clean"), c.out)
	t.Logf("faults: %v", counts)
	c.locked(func() {
		t.Logf("%d results stored; %d acknowledged, %d times again; %d audits after a kill", stored, len(c.promised), c.repeats, c.audits)
	})
}

func chaosStatus(t *testing.T, dir, out string) (done, total int) {
	var status struct{ Done, Total int }
	if err := json.Unmarshal([]byte(specgrid(t, dir, "status", out, "--json").expect(t, 0).stdout), &status); err != nil {
		t.Fatal(err)
	}
	return status.Done, status.Total
}

// schedule returns the faults in a seeded order, each kind equally often.
func (c *chaos) schedule() []fault {
	kinds := []fault{
		{"worker killed", (*chaos).killWorker},
		{"coordinator killed", func(c *chaos) { c.killCoordinator(c.anyMoment()) }},
		{"coordinator killed as it acknowledges", func(c *chaos) { c.killCoordinator(deliveryAcknowledged) }},
		{"worker stopped", func(c *chaos) { c.freeze(func(slot int) *process { return c.workers[slot] }) }},
		{"coordinator stopped", func(c *chaos) { c.freeze(func(int) *process { return c.coordinator }) }},
		{"connection cut", func(c *chaos) { c.strike(c.anyMoment(), 1, func(slot int, _ *proto.Delivery) { c.relays[slot].cut() }) }},
		{"duplicate result", (*chaos).duplicate},
		{"late result", (*chaos).delay},
	}
	if *chaosNamespaces != "" {
		kinds = append(kinds, fault{"partition", (*chaos).partition})
	}
	faults := slices.Repeat(kinds, *chaosFaults)[:*chaosFaults]
	c.rng.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (c *chaos) startCoordinator() {
	c.coordinator = start(c.t, c.dir, "run", "study.yaml", "--out", c.out, "--threads", "0", "--listen", "127.0.0.1:0", "--lease", chaosLease.String())
}

func (c *chaos) startWorker(slot int) {
	args := []string{binary, "worker", c.relays[slot].joinPath, "--threads", fmt.Sprint(1 + slot%2)}
	if *chaosNamespaces != "" {
		args = append([]string{"ip", "netns", "exec", fmt.Sprint(*chaosNamespaces, "-", slot)}, args...)
	}
	c.workers[slot] = startCommand(c.t, exec.Command(args[0], args[1:]...))
}

// await is eventually, but fails as soon as a process has ended by itself.
func (c *chaos) await(what string, condition func() bool) {
	c.t.Helper()
	eventually(c.t, what, func() bool {
		for _, p := range append(c.workers[:], c.coordinator) {
			// A trap that has just sprung may have killed it.
			if p != nil && !p.running() && p.cmd.ProcessState.ExitCode() != -1 {
				c.t.Fatalf("at fault %d, %v ended: %v\n%s", c.step, p.cmd.Args, p.cmd.ProcessState, p.stderr.String())
			}
		}
		return condition()
	})
}

func (c *chaos) anyMoment() moment { return moment(c.rng.IntN(int(moments))) }

// strike sets a trap, and returns the slot of the worker that springs it.
func (c *chaos) strike(at moment, copies int, strike func(slot int, d *proto.Delivery)) (victim int) {
	t := &trap{at: at, copies: copies, sprung: make(chan struct{}), strike: func(slot int, d *proto.Delivery) {
		victim = slot
		strike(slot, d)
	}}
	c.locked(func() { c.trap = t })
	c.await("a fault finds its moment", func() bool {
		select {
		case <-t.sprung:
			return true
		default:
			return false
		}
	})
	return victim
}

func (c *chaos) killWorker() {
	c.startWorker(c.strike(c.anyMoment(), 1, func(slot int, _ *proto.Delivery) { c.workers[slot].kill() }))
}

func (c *chaos) killCoordinator(at moment) {
	c.strike(at, 1, func(int, *proto.Delivery) { c.coordinator.kill() })
	c.audit()
	c.audits++
	c.startCoordinator()
}

// freeze stops a process for up to twice the lease, while the next faults go on.
func (c *chaos) freeze(victim func(slot int) *process) {
	length := time.Duration(c.rng.Int64N(int64(2 * chaosLease)))
	c.strike(c.anyMoment(), 1, func(slot int, _ *proto.Delivery) {
		p := victim(slot)
		p.signal(syscall.SIGSTOP)
		time.AfterFunc(length, func() { p.signal(syscall.SIGCONT) })
	})
}

// duplicate sends one delivery twice in a row, and an old one again, perhaps to a later coordinator.
func (c *chaos) duplicate() {
	c.strike(deliveryOnItsWay, 2, func(int, *proto.Delivery) {})
	var history []*proto.Delivery
	c.await("a result is acknowledged", func() bool {
		c.locked(func() { history = c.history })
		return len(history) > 0
	})
	old := history[int(c.rng.Float64()*float64(len(history)))]
	c.await("a duplicate is acknowledged", func() bool { return c.deliverUnasked(old) })
}

// delay holds a delivery back for some faults and kills its worker, so that its graphs go to another.
func (c *chaos) delay() {
	var held *proto.Delivery
	c.startWorker(c.strike(deliveryOnItsWay, 0, func(slot int, d *proto.Delivery) {
		held = d
		c.workers[slot].kill()
	}))
	due := c.step + 1 + c.rng.IntN(10)
	c.late[due] = append(c.late[due], held)
}

func (c *chaos) deliverLate(step int) {
	for due, deliveries := range c.late {
		if due > step {
			continue
		}
		delete(c.late, due)
		for _, d := range deliveries {
			c.await("a late result is acknowledged", func() bool { return c.deliverUnasked(d) })
		}
	}
}

// partition takes one worker's port, or every port, off the bridge for longer than the lease. Packets then vanish
// without a reset.
func (c *chaos) partition() {
	all, length := c.rng.IntN(3) == 0, chaosLease+time.Duration(c.rng.Int64N(int64(2*chaosLease)))
	link := func(victim int, setting ...string) {
		for slot := range chaosWorkers {
			if !all && slot != victim {
				continue
			}
			args := append([]string{"link", "set", fmt.Sprint("port", slot)}, setting...)
			if out, err := exec.Command("ip", args...).CombinedOutput(); err != nil {
				c.t.Errorf("ip %v: %v\n%s", args, err, out)
			}
		}
	}
	victim := c.strike(c.anyMoment(), 1, func(slot int, _ *proto.Delivery) { link(slot, "nomaster") })
	time.Sleep(length / 2)
	heard := c.relays[victim].heard.Load()
	if time.Sleep(length / 2); c.relays[victim].heard.Load() != heard {
		c.t.Errorf("worker %d was heard through the partition", victim)
	}
	link(victim, "master", "hub")
}
