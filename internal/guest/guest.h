// What makes a Go library a good guest in a process that is not written in Go. One C file of the
// library includes this, the library is linked with --wrap=sigaction, and Go exports spv2nir_guest_attach.
//
// Go code runs only between guest_enter and guest_leave. There the floating-point mode is the
// default one, so a host that flushes denormals does not change what is folded, and signals wait,
// so a host's handler does not run on a goroutine's small stack.

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

// spv2nir_guest_attach does nothing. Calling it makes the runtime take on the thread.
extern void spv2nir_guest_attach(void);

struct host_state {
	fenv_t floats;
	sigset_t mask;
};

static void block_signals(sigset_t *old)
{
	static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
	sigset_t most;
	sigfillset(&most);
	for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
		sigdelset(&most, faults[i]);
	pthread_sigmask(SIG_SETMASK, &most, old);
}

static void put_host_aside(struct host_state *host)
{
	block_signals(&host->mask);
	fegetenv(&host->floats);
	fesetenv(FE_DFL_ENV);
}

static void guest_enter(struct host_state *host)
{
	static _Thread_local bool attached;
	put_host_aside(host);
	if (attached)
		return;
	// On a thread's first call the runtime unblocks some signals and gives it a signal stack.
	stack_t stack;
	sigaltstack(NULL, &stack);
	spv2nir_guest_attach();
	block_signals(NULL);
	sigaltstack(&stack, NULL);
	attached = true;
}

static void guest_leave(const struct host_state *host)
{
	fesetenv(&host->floats);
	pthread_sigmask(SIG_SETMASK, &host->mask, NULL);
}

// The runtime starts its first thread in a constructor, and all its threads inherit that one's
// mode and mask. The linker puts that constructor between these two.
static struct host_state host_at_load;

__attribute__((constructor(101))) static void before_runtime(void) { put_host_aside(&host_at_load); }

__attribute__((constructor)) static void after_runtime(void) { guest_leave(&host_at_load); }

int __real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);

// The runtime's calls of sigaction come here, and install no handler. Its own threads cannot block
// three signals, so a handler that the host has for one of them is told to use their signal stacks.
__attribute__((visibility("hidden"))) int __wrap_sigaction(int signal, const struct sigaction *action, struct sigaction *old)
{
	struct sigaction present;
	if (__real_sigaction(signal, NULL, &present) != 0)
		return -1;
	if (old)
		*old = present;
	bool reaches_runtime = signal == SIGCHLD || signal == SIGPROF || signal == SIGURG;
	if (!action || !reaches_runtime || present.sa_handler == SIG_DFL || present.sa_handler == SIG_IGN)
		return 0;
	present.sa_flags |= SA_ONSTACK;
	return __real_sigaction(signal, &present, NULL);
}
