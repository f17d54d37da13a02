package sandbox_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/joulemap/joulemap/hack/sandbox"
)

// TestMain lets the test binary be the image too, with its first argument as the command.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		os.Exit(m.Run())
	}
	log.SetFlags(0)
	if err := act(os.Args[1], os.Args[2:]); err != nil {
		log.Print(err)
		os.Exit(3)
	}
}

func act(command string, args []string) error {
	switch command {
	case "echo":
		fmt.Print(strings.Join(args, " "))
	case "cat":
		for _, arg := range args {
			content, err := os.ReadFile(os.ExpandEnv(strings.TrimPrefix(arg, "--file=")))
			if err != nil {
				return err
			}
			fmt.Printf("%s;", content)
		}
	case "write":
		return os.WriteFile(args[0], []byte(args[1]), 0o600)
	case "fail":
		return errors.New("it broke")
	case "fail-once":
		if _, err := os.Stat(args[0]); err != nil {
			return errors.Join(err, os.WriteFile(args[0], nil, 0o600))
		}
	case "whoami":
		return whoami()
	case "serve":
		return http.ListenAndServe(args[0], http.FileServer(http.Dir(args[1])))
	case "ignore-sigterm":
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGTERM)
		fmt.Print("listening;")
		for received := range signals {
			fmt.Print(received)
		}
	case "sandbox":
		s, err := sandbox.Start(context.Background(), sandbox.Options{})
		if err != nil {
			return err
		}
		fmt.Println(s.Dir)
		time.Sleep(time.Hour)
	}
	return nil
}

func whoami() error {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
	config, err := loader.ClientConfig()
	if err != nil {
		return err
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return err
	}
	ctx, client := context.Background(), kubernetes.NewForConfigOrDie(config)
	review, err := client.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	_, err = client.CoreV1().ConfigMaps(namespace).List(ctx, metav1.ListOptions{})
	fmt.Printf("%s in %s: %v", review.Status.UserInfo.Username, namespace, err)
	return nil
}

// eventually waits until get returns a text that contains want.
func eventually(t *testing.T, want string, get func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		got := get()
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("got %q, want it to contain %q", got, want)
		}
	}
}

// processesIn counts the processes that work in dir or below it.
func processesIn(dir string) string {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	count := 0
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, dir) {
			count++
		}
	}
	return fmt.Sprintf("<%d processes>", count)
}

func TestSandbox(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	s, err := sandbox.Start(t.Context(), sandbox.Options{Images: map[string]string{"test": self}, Log: t.Output()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(s.Dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left after Stop", s.Dir)
		}
		if left := processesIn(s.Dir); left != "<0 processes>" {
			t.Errorf("%s are left after Stop", left)
		}
	})
	c := newCluster(t, s)

	t.Run("control plane", c.testControlPlane)
	t.Run("pods", c.testPods)
	t.Run("missing ConfigMap", c.testMissingConfigMap)
	t.Run("claim", c.testClaim)
	t.Run("DaemonSet", c.testDaemonSet)
	t.Run("readiness", c.testReadiness)
	t.Run("deletion", c.testDeletion)
}

func TestServersDieWithTheirParent(t *testing.T) {
	parent := exec.CommandContext(t.Context(), os.Args[0], "sandbox")
	parent.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	parent.Stderr = t.Output()
	output, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	dir, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	processes := func() string { return processesIn(strings.TrimSpace(dir)) }
	eventually(t, "<4 processes>", processes)
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // reports the kill
	eventually(t, "<0 processes>", processes)
}
