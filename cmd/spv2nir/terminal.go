package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/briandowns/spinner"
	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/spv2nir/spv2nir/internal/diag"
)

const (
	red   = color.FgRed
	green = color.FgGreen
)

// terminalOf returns the file behind w, if that is a terminal.
func terminalOf(w io.Writer) (*os.File, bool) {
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.Writer
	}
	f, ok := w.(*os.File)
	return f, ok && term.IsTerminal(int(f.Fd()))
}

// paint colours text that is meant for w, if that is a terminal and its user has not declined.
func paint(w io.Writer, colour color.Attribute, text string) string {
	if _, ok := terminalOf(w); !ok {
		return text
	}
	return color.New(color.Bold, colour).Sprint(text)
}

// patience is how long nothing is printed before progress is shown.
const patience = 500 * time.Millisecond

// A progress keeps one line on a terminal up to date. Anywhere else it prints nothing.
// It is safe for concurrent use.
type progress struct {
	mu          sync.Mutex
	terminal    *os.File
	done, total int
	quietSince  time.Time
	line        *spinner.Spinner // nil while nothing is shown
}

func newProgress(w io.Writer, total int) *progress {
	p := &progress{total: total, quietSince: time.Now()}
	if terminal, ok := terminalOf(w); ok {
		p.terminal = terminal
	}
	return p
}

// step counts one piece of the work as done.
func (p *progress) step(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	p.draw(name)
}

// show is step for work that counts its own pieces.
func (p *progress) show(name string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = done
	p.total = total
	p.draw(name)
}

func (p *progress) draw(name string) {
	if p.terminal == nil || time.Since(p.quietSince) < patience {
		return
	}
	if p.line == nil {
		// A hidden cursor would stay so after Ctrl-C.
		p.line = spinner.New([]string{"|", "/", "-", `\`}, patience/5, spinner.WithWriterFile(p.terminal), spinner.WithHiddenCursor(false))
		p.line.Start()
	}
	p.line.Lock()
	p.line.Suffix = fmt.Sprintf(" %d/%d %.60s", p.done, p.total, diag.Quote(name))
	p.line.Unlock()
}

// clear removes the line, so that something else can be printed.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.line != nil {
		p.line.Stop()
		p.line = nil
	}
	p.quietSince = time.Now()
}
