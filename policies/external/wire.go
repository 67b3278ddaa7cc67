package external

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/skybeam-sim/skybeam/policies"
	"github.com/skybeam-sim/skybeam/policies/agent"
	"github.com/skybeam-sim/skybeam/sim"
)

// Version is that of the protocol. Fields may be added to our messages without changing it.
const Version = 1

// Peer is the other end of a conversation.
type Peer interface {
	// Send takes a line with its newline, after any bytes that go with it.
	Send(line []byte) error
	// Receive returns what a scanner from [NewScanner] does, which holds until the next call.
	Receive() ([]byte, error)
}

const (
	longestLine   = 64 << 20 // room for the phases of the largest surface
	longestBanner = 1 << 20
)

// NewScanner returns a reader of the protocol's lines. A line that bytes come before is returned together with them.
func NewScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), longestLine)
	lines.Split(scanMessages)
	return lines
}

func nextLine(peer Peer) ([]byte, error) {
	for {
		line, err := peer.Receive()
		if line = bytes.TrimSpace(line); err != nil || len(line) > 0 {
			return line, err
		}
	}
}

func send[Message any](peer Peer, message Message) error {
	line, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return peer.Send(append(line, '\n'))
}

// receive returns the bytes that came with the answer, which hold until the peer is next read.
func receive[Answer any](peer Peer, into *Answer) (payload, error) {
	message, err := nextLine(peer)
	if err != nil {
		return nil, err
	}
	attached, line := detach(message)
	if len(line) == 0 {
		return nil, errors.New("printed no line after its bytes; the line follows the last byte at once")
	}
	return attached, decode(line, into)
}

// answerOrQuestion is a line from a program that owes an answer.
type answerOrQuestion[Line any] interface {
	*Line
	answered() bool
	asked() *question
}

// exchange sends a message, and replies to questions until its answer comes.
func exchange[Line any, Pointer answerOrQuestion[Line], Message any](peer Peer, message Message, from *source) (Pointer, error) {
	if err := send(peer, message); err != nil {
		return nil, err
	}
	return await[Line, Pointer](peer, from)
}

// await replies to questions until an answer comes.
func await[Line any, Pointer answerOrQuestion[Line]](peer Peer, from *source) (_ Pointer, err error) {
	for err == nil {
		line := Pointer(new(Line))
		if line.asked().attached, err = receive(peer, (*Line)(line)); err != nil {
			break
		}
		if line.answered() {
			return line, line.asked().absent()
		}
		err = from.reply(peer, line.asked())
	}
	return nil, err
}

// greeting is the first message.
type greeting struct {
	Protocol  int        `json:"protocol"`
	Slot      string     `json:"slot"`
	Seed      uint64     `json:"seed"`
	Site      *site      `json:"site,omitempty"`
	FrontEnds []frontEnd `json:"front_ends,omitempty"`

	Cell         *cell     `json:"cell,omitempty"`
	Fliers       []flier   `json:"fliers,omitempty"`
	FlightPeriod sim.Time  `json:"flight_period_ps,omitempty"`
	Backhauls    []int     `json:"backhauls,omitempty"`
	Beamwidths   []float64 `json:"beamwidths_rad,omitempty"`
}

// welcome is the answer to a greeting, or a question that comes before it.
type welcome struct {
	Protocol  *int           `json:"protocol"`
	Binary    bool           `json:"binary"` // whether the program wants arrays as bytes
	Predictor *predicting    `json:"predictor"`
	Agent     *agent.Options `json:"agent"`
	Guide     bool           `json:"guide"`
	question
}

// greet sends the greeting and waits to be welcomed. Libraries print as they
// load, before a program can stop them, so until then other text goes to standard error.
func greet(peer Peer, hello greeting, from *source) (*welcome, error) {
	err := send(peer, hello)
	var firstStray string
	for banner := 0; err == nil; {
		var line []byte
		if line, err = nextLine(peer); err != nil {
			break
		}
		var keys map[string]json.RawMessage
		if json.Unmarshal(line, &keys) != nil || keys["protocol"] == nil && keys["ask"] == nil {
			if banner == 0 {
				firstStray = quoted(line)
			}
			if banner += len(line); banner > longestBanner {
				err = errors.New("printed without end")
				break
			}
			fmt.Fprintf(os.Stderr, "%s\n", line)
			continue
		}
		var answer welcome
		switch err = decode(line, &answer); {
		case err != nil:
		case answer.Protocol == nil:
			err = from.reply(peer, &answer.question)
		case *answer.Protocol != Version:
			return nil, fmt.Errorf("speaks protocol %d, and this skybeam speaks %d; install both from one clone", *answer.Protocol, Version)
		case answer.Predictor != nil && hello.Slot != "link":
			return nil, errors.New("is a predictor; give it to --link")
		case answer.Guide && hello.Slot != "link" || answer.Agent != nil && hello.Site == nil:
			return nil, fmt.Errorf("is an agent or a guide, which can't be a %s", hello.Slot)
		case answer.Guide && answer.Agent != nil || answer.Predictor != nil && (answer.Guide || answer.Agent != nil):
			return nil, errors.New("gave more than one of predictor, agent and guide; give one")
		default:
			return &answer, answer.absent()
		}
	}
	if firstStray != "" {
		return nil, fmt.Errorf(`printed %s where {"protocol":%d} was due, and %w`, firstStray, Version, err)
	}
	return nil, err
}

// decode reads an answer strictly.
func decode[Answer any](line []byte, into *Answer) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	_, isMalformed := errors.AsType[*json.SyntaxError](err)
	var problem string
	switch {
	case isMalformed || errors.Is(err, io.ErrUnexpectedEOF) || line[0] != '{' || err == nil && decoder.InputOffset() < int64(len(line)):
		problem = "that is not one JSON object; print anything else to standard error"
	case isMistyped:
		problem = fmt.Sprintf("%s takes %s, not %s", mistyped.Field, nounFor(mistyped.Type), mistyped.Value)
	case err != nil:
		problem = strings.TrimPrefix(err.Error(), "json: ") + "; see docs/protocol.md"
	case hasNull(line): // some languages write NaN so, and it would be read as 0
		problem = "null is no value; give a number, or leave the field out"
	default:
		return nil
	}
	return fmt.Errorf("printed %s: %s", quoted(line), problem)
}

func hasNull(line []byte) bool {
	if !bytes.Contains(line, []byte("null")) {
		return false
	}
	for tokens := json.NewDecoder(bytes.NewReader(line)); ; { // it may be within a text
		if token, err := tokens.Token(); token == nil {
			return err == nil
		}
	}
}

func nounFor(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a finite number"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "text"
	}
	return "an object"
}

func quoted(line []byte) string {
	const longest = 120
	if len(line) > longest {
		return fmt.Sprintf("%#q…", line[:longest])
	}
	return fmt.Sprintf("%#q", line)
}

// cost is a [policies.Cost] as a program states it.
type cost struct {
	Operations float64 `json:"operations"`
	Latency    float64 `json:"latency_s"`
}

func (c cost) convert() policies.Cost {
	return policies.Cost{Operations: c.Operations, Latency: sim.Seconds(c.Latency)}
}
