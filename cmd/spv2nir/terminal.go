package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// The colours, as a terminal numbers them.
const (
	red   = "1;31"
	green = "1;32"
)

// terminalOf returns the descriptor of w, if it is a terminal.
func terminalOf(w io.Writer) (fd int, ok bool) {
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.Writer
	}
	f, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd()))
}

// paint colours text that is meant for w, if that is a terminal and its user has not declined.
func paint(w io.Writer, colour, text string) string {
	oldConsole := runtime.GOOS == "windows" && os.Getenv("WT_SESSION")+os.Getenv("TERM") == ""
	if _, ok := terminalOf(w); !ok || oldConsole || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// A progress keeps one line on a terminal up to date, once the work has taken a while.
// Anywhere else it prints nothing. It is safe for concurrent use.
type progress struct {
	mu          sync.Mutex
	w           io.Writer
	width       int // 0 if there is no terminal
	done, total int
	next        time.Time
	shown       bool
}

func newProgress(w io.Writer, total int) *progress {
	const patience, usualWidth = 500 * time.Millisecond, 80
	p := &progress{w: w, total: total, next: time.Now().Add(patience)}
	if fd, ok := terminalOf(w); ok {
		if p.width, _, _ = term.GetSize(fd); p.width < 2 {
			p.width = usualWidth
		}
	}
	return p
}

// step counts one piece of the work as done.
func (p *progress) step(name string) {
	const interval, barWidth = 100 * time.Millisecond, 20
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; p.width == 0 || time.Now().Before(p.next) {
		return
	}
	p.next, p.shown = time.Now().Add(interval), true
	bar := strings.Repeat("#", barWidth*p.done/max(p.total, p.done))
	line := fmt.Sprintf("[%-*s] %d/%d %s", barWidth, bar, p.done, p.total, diag.Quote(name))
	fmt.Fprintf(p.w, "\r%-*.*s", p.width-1, p.width-1, line)
}

// clear removes the line, so that something else can be printed.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.w, "\r", strings.Repeat(" ", p.width-1), "\r")
		p.shown = false
	}
}
