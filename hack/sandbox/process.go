package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// process is a child that cannot outlive this program.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}
	// Its output is in the file log, from logStart on.
	log      string
	logStart int64
}

// startProcess starts cmd, appending its output to the file log.
func startProcess(cmd *exec.Cmd, log string) (*process, error) {
	if err := os.MkdirAll(filepath.Dir(log), 0o755); err != nil {
		return nil, err
	}
	output, err := os.OpenFile(log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }() // only the child writes to it
	earlier, err := output.Stat()
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = output, output
	// In a group of its own, the child does not see Ctrl-C before the sandbox has stopped it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}

	p := &process{cmd: cmd, done: make(chan struct{}), log: log, logStart: earlier.Size()}
	started := make(chan error)
	go func() {
		// Pdeathsig fires when the starting thread ends, so that thread must last as long as the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		started <- cmd.Start()
		_ = cmd.Wait() // exitCode tells the outcome
	}()
	return p, <-started
}

// signal does nothing to a process that has exited.
func (p *process) signal(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal)
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.done
}

// exitCode follows container runtimes in giving 128+n for a death by signal n.
func (p *process) exitCode() int32 {
	if status := p.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int32(status.Signal())
	}
	return int32(p.cmd.ProcessState.ExitCode())
}

// tail returns the end of the process's output, as much as a kubelet would report.
func (p *process) tail() string {
	return fileTail(p.log, p.logStart, 2048)
}

// fileTail returns at most the last limit bytes after start, or why they cannot be read.
func fileTail(path string, start, limit int64) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(content[max(start, int64(len(content))-limit):])
}
