package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

const (
	candidates = 500
	questions  = 10_000
	// warmUp pods go ahead of the timed ones, and use up any burst that a rate limit allows.
	warmUp = 200
)

type scale struct {
	nodes, pods, rounds, timed int
	qps                        float64
}

func (s *scale) flags(flags *flag.FlagSet) {
	flags.IntVar(&s.nodes, "nodes", 5000, "nodes in the cluster")
	flags.IntVar(&s.pods, "pods", 100_000, "pods already bound")
	flags.IntVar(&s.rounds, "rounds", 1, "times that the scheduler is timed with each extender")
	flags.IntVar(&s.timed, "timed", 400, "pods that it is timed over")
	flags.Float64Var(&s.qps, "qps", 50, "its limit on API requests a second, or 0 for none; 50 is the stock scheduler's and the chart's")
}

func nodeName(i int) string { return fmt.Sprintf("pool-%d-worker-%05d.rack.example.internal", i%8, i) }

func (s *scale) run(ctx context.Context, c *cluster) error {
	if min(s.nodes, s.rounds, s.timed) < 1 {
		return errors.New("-nodes, -rounds and -timed must be at least 1")
	}
	if err := s.populate(ctx, c); err != nil {
		return err
	}
	url, stop, err := c.StartExtender(ctx)
	if err != nil {
		return err
	}
	defer stop()
	for range 3 {
		if err := s.latency(ctx, c, url); err != nil {
			return err
		}
	}
	if err := s.commands(ctx, c); err != nil {
		return err
	}
	// An extender that does nothing shows what the call itself costs.
	empty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, "[]")
	}))
	defer empty.Close()
	urls, rates := [...]string{"", empty.URL, url}, [3][]float64{}
	for turn := range s.rounds * len(urls) {
		i := (turn + turn/len(urls)) % len(urls) // each round starts with another
		rate, err := s.throughput(ctx, c, urls[i])
		if err != nil {
			return err
		}
		rates[i] = append(rates[i], rate)
	}
	for i, name := range []string{"no extender", "an empty extender", "the extender"} {
		// Other work on the machine can only slow a round, so the best one counts.
		fmt.Printf("%s: %.0f pods a second, the best %.1f%% below that with none\n", name, rates[i], 100*(1-slices.Max(rates[i])/slices.Max(rates[0])))
	}
	return printMetrics(url)
}

// populate gives every node a curve of its own and a performance figure, which is the most work to score.
func (s *scale) populate(ctx context.Context, c *cluster) error {
	rng := rand.New(rand.NewPCG(1, 0))
	nodes := make([]*corev1.Node, s.nodes)
	for i := range nodes {
		machine, span, shape := server{threads: 32 << rng.IntN(3)}, 200+300*rng.Float64(), 0.6+0.6*rng.Float64()
		for step := range machine.curve {
			machine.curve[step] = 100 + span*math.Pow(float64(step)/10, shape)
		}
		nodes[i] = machine.node(nodeName(i))
		nodes[i].Annotations[v1alpha1.PerformanceAnnotation] = fmt.Sprintf(`{"value":%.0f,"target":"ops","better":"Higher"}`, float64(machine.threads)*(800+400*rng.Float64()))
	}
	log.Printf("creating %d nodes and %d pods", s.nodes, s.pods)
	if err := c.addNodes(ctx, nodes); err != nil {
		return err
	}
	return each(s.pods, func(i int) error {
		pod := newPod("resident-"+strconv.Itoa(i), int64(100+i%9*100), "")
		pod.Labels, pod.Spec.NodeName = nil, nodeName(i%s.nodes)
		return c.Create(ctx, pod)
	})
}

// latency times requests as a scheduler makes them: one after another, over one connection.
func (s *scale) latency(ctx context.Context, c *cluster, url string) error {
	pod := newPod("question", 100, v1alpha1.PlacementEfficient)
	if err := errors.Join(c.Create(ctx, pod), c.deletePod(ctx, pod.Name)); err != nil { // for its defaults and managed fields
		return err
	}
	caller := &http.Client{Transport: &http.Transport{}}
	names, times := make([]string, candidates), make([]float64, questions)
	// This program collects its own garbage between requests, so as not to time that.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for i := range times {
		if i%500 == 0 {
			runtime.GC()
		}
		for j := range names {
			names[j] = nodeName((i*candidates + j) % s.nodes)
		}
		pod.UID = uuid.NewUUID()
		body, err := json.Marshal(extenderv1.ExtenderArgs{Pod: pod, NodeNames: &names})
		if err != nil {
			return err
		}
		start := time.Now()
		response, err := caller.Post(url+"/prioritize", "application/json", bytes.NewReader(body))
		if err != nil {
			return err
		}
		var scores extenderv1.HostPriorityList
		if err := errors.Join(json.NewDecoder(response.Body).Decode(&scores), response.Body.Close()); err != nil || len(scores) == 0 {
			return errors.Join(errors.New("the extender gave no scores"), err)
		}
		times[i] = time.Since(start).Seconds() * 1000
	}
	slices.Sort(times)
	fmt.Printf("%d candidates, round trip: median %.2f ms, p99 %.2f ms, worst %.1f ms\n", candidates, times[questions/2], times[questions*99/100], times[questions-1])
	return nil
}

// commands times the commands that read the whole cluster.
func (s *scale) commands(ctx context.Context, c *cluster) error {
	for _, name := range []string{"top", "savings"} {
		command, start := exec.CommandContext(ctx, c.Binary, name, "--kubeconfig", c.Sandbox.Kubeconfig), time.Now()
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		fmt.Printf("joulemap %s: %.1f s\n", name, time.Since(start).Seconds())
	}
	return nil
}

// throughput returns the pods a second that a new scheduler binds from a backlog.
func (s *scale) throughput(ctx context.Context, c *cluster, extenderURL string) (float64, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	backlog := warmUp + s.timed
	if err := each(backlog, func(i int) error { return c.Create(ctx, newPod(strconv.Itoa(i), 500, v1alpha1.PlacementEfficient)) }); err != nil {
		return 0, err
	}
	bound, err := c.bindings(ctx, backlog)
	if err != nil {
		return 0, err
	}
	stop, err := c.StartLimitedScheduler(extenderURL, float32(s.qps))
	if err != nil {
		return 0, err
	}
	all, err := await(ctx, bound, backlog)
	if stop(); err != nil {
		return 0, err
	}
	rate := float64(s.timed) / all[backlog-1].seen.Sub(all[warmUp-1].seen).Seconds()
	log.Printf("%.0f pods a second, extender %q", rate, extenderURL)
	return rate, each(backlog, func(i int) error { return c.deletePod(ctx, strconv.Itoa(i)) })
}

// printMetrics shows the extender's memory, and that the scheduler really asked it.
func printMetrics(url string) error {
	response, err := (&http.Client{Transport: &http.Transport{}}).Get(url + "/metrics")
	if err != nil {
		return err
	}
	text, err := io.ReadAll(response.Body)
	for _, line := range regexp.MustCompile(`(?m)^(process_resident_memory_bytes|joulemap_extender_\w+_(count|sum)).*`).FindAll(text, -1) {
		fmt.Printf("%s\n", line)
	}
	return errors.Join(err, response.Body.Close())
}
