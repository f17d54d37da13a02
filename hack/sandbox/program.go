package sandbox

import (
	"context"
	"crypto/rand"
	"os/exec"
	"path/filepath"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/yaml"
)

// Address returns a loopback address that nothing else uses.
func (s *Sandbox) Address() string { return s.addresses.next() }

// StartProgram runs a program outside any pod, with the administrator's KUBECONFIG,
// until stop is called or the sandbox stops. Its output goes under Dir/log.
func (s *Sandbox) StartProgram(executable string, args ...string) (stop func(), err error) {
	cmd := exec.Command(executable, args...)
	cmd.Dir, cmd.Env = s.Dir, []string{"HOME=" + s.Dir, "KUBECONFIG=" + s.Kubeconfig}
	program, err := startProcess(cmd, filepath.Join(s.Dir, "log", filepath.Base(executable)+"-extra.log"))
	if err != nil {
		return nil, err
	}
	wanted, cancel := context.WithCancel(s.lifetime)
	s.tasks.Go(func() {
		<-wanted.Done()
		program.kill()
	})
	return func() {
		cancel()
		<-program.done
	}, nil
}

// StartScheduler runs a further kube-scheduler. It replaces only how the configuration
// connects: as the administrator, with no lease, and with next to no rate limit unless it sets one.
func (s *Sandbox) StartScheduler(config schedulerv1.KubeSchedulerConfiguration) (stop func(), err error) {
	if config.ClientConnection.Kubeconfig = s.Kubeconfig; config.ClientConnection.QPS == 0 {
		config.ClientConnection.QPS, config.ClientConnection.Burst = 10_000, 10_000
	}
	config.LeaderElection.LeaderElect = new(false)
	content, err := yaml.Marshal(config)
	if err != nil {
		return nil, err
	}
	name := "scheduler-" + rand.Text() + ".yaml"
	if err := writeFiles(s.Dir, map[string][]byte{name: content}); err != nil {
		return nil, err
	}
	return s.StartProgram(filepath.Join(s.binaries, "kube-scheduler"), "--config="+name, "--secure-port=0")
}
