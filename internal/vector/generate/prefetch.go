package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that instructions read as assembly
)

// prefetchLines is all the assembly of package prefetch.
func prefetchLines() {
	const line = 64
	TEXT("lines", NOSPLIT, "func(start *byte, bytes uintptr)")
	Pragma("noescape")
	next, last := integer("start"), integer("bytes")
	ADDQ(next, last)
	ANDQ(I8(-line), next)
	Label("line")
	PREFETCHT0(Mem{Base: next})
	ADDQ(Imm(line), next)
	CMPQ(next, last)
	JCS(LabelRef("line"))
	RET()
}
