package env

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"

	"github.com/skybeam-sim/skybeam/traces"
)

// Version is that of the exchange between [Serve] and the Python package.
const Version = 1

// drawOrder is an order, beside those of a step, to add a picture of an environment to the reply.
const drawOrder = Reset + 1

// notes is what a reply has to say beside its numbers. Most have none.
type notes struct {
	Refusal string                 `json:"refusal,omitempty"` // of an order; nothing has changed
	Failure string                 `json:"failure,omitempty"`
	Metrics map[int]traces.Metrics `json:"metrics,omitempty"` // of the episodes that have just ended
	Caveats []string               `json:"caveats,omitempty"`
}

var wire = binary.LittleEndian

// Serve writes the vector's layout as a line of JSON, and then answers requests until the input ends. Numbers are little-endian.
//
//	request  for each environment: its order and its seed as uint64, and its action as float32
//	reply    the sizes in bytes of the notes and of the pictures, as uint64; each environment's figures, as float64;
//	         each one's observation, as float32; the notes, as JSON; the pictures, as rows of red, green and blue bytes
func Serve(ctx context.Context, v *Vector, in io.Reader, out io.Writer) error {
	if err := json.NewEncoder(out).Encode(struct {
		Protocol int     `json:"protocol"`
		Picture  int     `json:"picture_side"`
		Step     float64 `json:"step_s"`
		*Layout
	}{Version, PictureSide, v.Space.Step.Seconds(), &v.Layout}); err != nil {
		return err
	}
	request := make([]byte, len(v.Environments)*(16+4*len(v.Environments[0].Action)))
	var reply []byte
	for {
		if _, err := io.ReadFull(in, request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		pictures := v.readRequest(request)
		noted, err := v.notesOf(v.Step(ctx))
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		reply = wire.AppendUint64(wire.AppendUint64(reply[:0], uint64(len(noted))), uint64(len(pictures)))
		reply = append(append(v.appendResults(reply), noted...), pictures...)
		if _, err := out.Write(reply); err != nil {
			return err
		}
	}
}

func (v *Vector) readRequest(request []byte) (pictures []byte) {
	for i := range v.Environments {
		e := &v.Environments[i]
		e.Order, e.Seed, request = Order(min(wire.Uint64(request), math.MaxUint8)), wire.Uint64(request[8:]), request[16:]
		for j := range e.Action {
			e.Action[j], request = math.Float32frombits(wire.Uint32(request)), request[4:]
		}
		if e.Order == drawOrder && e.episode != nil {
			e.Order, pictures = Wait, append(pictures, e.Picture()...)
		}
	}
	return pictures
}

func (v *Vector) appendResults(reply []byte) []byte {
	for i := range v.Environments {
		for _, figure := range v.Environments[i].own.all {
			reply = wire.AppendUint64(reply, math.Float64bits(figure))
		}
	}
	for i := range v.Environments {
		for _, feature := range v.Environments[i].Observation {
			reply = wire.AppendUint32(reply, math.Float32bits(feature))
		}
	}
	return reply
}

func (v *Vector) notesOf(stepped error) ([]byte, error) {
	if _, refused := errors.AsType[*OrderError](stepped); refused {
		return json.Marshal(notes{Refusal: stepped.Error()})
	} else if stepped != nil {
		return json.Marshal(notes{Failure: stepped.Error()})
	}
	var n notes
	for i := range v.Environments {
		if e := &v.Environments[i]; e.Order == Act && e.Summary() != nil {
			if n.Metrics == nil {
				n.Metrics = map[int]traces.Metrics{}
			}
			n.Metrics[i], n.Caveats = e.Summary().Metrics, append(n.Caveats, e.Summary().Caveats...)
		}
	}
	if n.Metrics == nil {
		return nil, nil
	}
	return json.Marshal(n)
}
