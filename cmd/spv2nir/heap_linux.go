package main

import (
	"runtime"
	"syscall"
	"unsafe"
)

const (
	heapPage, hugePage = 8 << 10, 2 << 20
	chunk, chunks      = 4 << 20, 3
	// untouchedBytes is about what preferHugePages allocates. It counts towards a collection, but takes no memory.
	untouchedBytes = chunk * chunks * (chunks + 1) / 2
)

// preferHugePages asks the kernel to back the next part of the heap with huge pages, as faulting in
// small ones is a fifth of the CPU time of translating libclc.
//
// Only memory that the runtime has mapped keeps such advice. For a block that does not fit, it maps
// the block's size rounded up to a chunk, though the block starts in what was free. So each block
// here leaves one more chunk free behind it. Should the runtime change, the advice is merely lost.
func preferHugePages() {
	var block []byte
	for i := range chunks {
		block = make([]byte, (i+1)*chunk+1)
	}
	free := uintptr(unsafe.Pointer(&block[len(block)-1])) + heapPage
	gap := -free % hugePage // which is filled too, as small pages would back it
	runtime.KeepAlive(make([]byte, gap))
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, free+gap, (chunks+1)*chunk, syscall.MADV_HUGEPAGE)
}
