package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"specgrid/proto"
	"specgrid/sim"
)

const (
	// A reference set has up to 100,000s of small series, so one request reads ahead by this much.
	readAheadBytes  = 4 << 20
	readAheadSeries = 4096
)

// inputs fetches from the coordinator. The tasks that have the same Needs share it, as they load those together.
type inputs struct {
	worker *worker
	needs  *sim.Needs
	// users is guarded by the worker's lock.
	users int

	mu        sync.Mutex
	positions map[sim.Key]int
	// ahead holds the series that were fetched early, each until it is asked for.
	ahead      map[sim.Key][]byte
	aheadBytes int
}

// inputsFor returns the inputs of some Needs, which may be nil, until release is called.
func (w *worker) inputsFor(needs *sim.Needs) (in *inputs, release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if in = w.inputs[needs]; in == nil {
		in = &inputs{worker: w, needs: needs}
		w.inputs[needs] = in
	}
	in.users++
	return in, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if in.users--; in.users == 0 {
			delete(w.inputs, needs)
		}
	}
}

func (w *worker) currentClient() proto.GridClient {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.client
}

func (in *inputs) Graph(ctx context.Context, hash sim.Key) ([]byte, error) {
	return fetchContent(ctx, in.worker.currentClient(), proto.Item_ITEM_GRAPH, hash[:])
}

func (in *inputs) Values(ctx context.Context, k sim.Key) ([]float64, error) {
	data, err := in.take(ctx, k)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(data)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return values, nil
}

func (in *inputs) take(ctx context.Context, k sim.Key) ([]byte, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if data, ok := in.ahead[k]; ok {
		delete(in.ahead, k)
		in.aheadBytes -= len(data)
		return data, nil
	}
	keys := in.window(k)
	items, err := fetch(ctx, in.worker.currentClient(), proto.Item_ITEM_REFERENCE, keys)
	if err != nil {
		return nil, err
	}
	for i := 1; i < len(items); i++ {
		in.ahead[sim.Key(keys[i])] = items[i]
		in.aheadBytes += len(items[i])
	}
	return items[0], nil
}

// window returns k and the keys that follow it among the needed series.
func (in *inputs) window(k sim.Key) [][]byte {
	if in.positions == nil {
		in.positions, in.ahead = make(map[sim.Key]int, len(in.needs.Series)), map[sim.Key][]byte{}
		for i, s := range in.needs.Series {
			in.positions[s.Key] = i
		}
	}
	keys, size := [][]byte{k[:]}, 0
	for _, s := range in.needs.Series[in.positions[k]+1:] {
		size += 8 * s.Width * s.Stages[0]
		// The second bound holds even if much of what was read ahead is never asked for.
		full := size > readAheadBytes || in.aheadBytes+size > 8*readAheadBytes || len(keys) == readAheadSeries
		if _, fetched := in.ahead[s.Key]; fetched || full {
			break
		}
		keys = append(keys, s.Key[:])
	}
	return keys
}

// fetchContent fetches an item that is named by its SHA-256.
func fetchContent(ctx context.Context, client proto.GridClient, item proto.Item, hash []byte) ([]byte, error) {
	items, err := fetch(ctx, client, item, [][]byte{hash})
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(items[0]); !bytes.Equal(sum[:], hash) {
		return nil, errors.New("the coordinator sent data that does not match its hash")
	}
	return items[0], nil
}

func fetch(ctx context.Context, client proto.GridClient, kind proto.Item, keys [][]byte) ([][]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := client.Fetch(ctx, &proto.FetchRequest{Item: kind, Keys: keys})
	if err != nil {
		return nil, classify(err)
	}
	var (
		items [][]byte
		item  []byte
	)
	for len(items) < len(keys) {
		chunk, err := stream.Recv()
		if err != nil {
			return nil, classify(err)
		}
		from := uint32(0)
		for _, end := range chunk.Ends {
			if end < from || int(end) > len(chunk.Data) || len(items) == len(keys) {
				return nil, errors.New("the coordinator sent a malformed chunk")
			}
			items = append(items, join(item, chunk.Data[from:end:end]))
			item, from = nil, end
		}
		item = join(item, chunk.Data[from:])
	}
	return items, nil
}

// join copies only an item that has several pieces.
func join(item, piece []byte) []byte {
	if len(item) == 0 {
		return piece
	}
	return append(item, piece...)
}
