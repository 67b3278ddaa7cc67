package traces

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Bundle is all that a run is made from, in a form that doesn't depend on where its files lie.
type Bundle struct {
	// World is the scenario without its name, seeds, policies, or keys that only studies read.
	World Part `json:"world"`
	Link  Part `json:"link"`
	// The other policies are empty if the run doesn't use their slots.
	Precoder   Part `json:"precoder"`
	Trajectory Part `json:"trajectory,omitzero"`
	// Scheduler is that of all stations. Where each has its own, those are in World, but for privileged ones, which this marks.
	Scheduler Part `json:"scheduler,omitzero"`
}

// Part is keys as canonical YAML, with the files that they name. Files are
// named by their contents, so a hash of YAML alone identifies the part.
type Part struct {
	YAML  string `json:"yaml"`
	Files []File `json:"files"`
	// Privileged marks a policy that only a command line may choose. A trace keeps none of its keys or files.
	Privileged bool `json:"privileged"`
}

// File is an input of a run.
type File struct {
	Name   string                        `json:"name"` // its SHA256, and the original's ending
	SHA256 string                        `json:"sha256"`
	Size   int64                         `json:"size"`
	Open   func() (io.ReadCloser, error) `json:"-"`
}

// Parts returns the world and the policies.
func (b *Bundle) Parts() []*Part {
	return []*Part{&b.World, &b.Link, &b.Precoder, &b.Trajectory, &b.Scheduler}
}

// CopyTo writes out the file's contents, and fails if they are not those that were hashed.
func (f *File) CopyTo(out io.Writer) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(out, hash), io.LimitReader(content, f.Size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.SHA256 {
		return fmt.Errorf("the input %s has changed since it was first read", f.Name)
	}
	return nil
}
