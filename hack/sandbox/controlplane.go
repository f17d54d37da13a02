package sandbox

import (
	"context"
	"crypto/rand"
	"net"
	"os/exec"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Metadata
  userGroups: ["system:serviceaccounts"]
`

// etcd asks for no credentials, so it listens on sockets in Dir, which only its owner
// can enter. It requires their names to look like host:port.
const (
	etcdClients = "unix://etcd-clients:0"
	etcdPeers   = "unix://etcd-peers:0"
)

func (s *Sandbox) startAPIServer(ctx context.Context) error {
	ip := s.addresses.next()
	port, err := freePort(ip)
	if err != nil {
		return err
	}
	if err := s.configure(ip, port); err != nil {
		return err
	}

	if err := s.startServer("etcd", "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcdClients, "--advertise-client-urls="+etcdClients,
		"--listen-peer-urls="+etcdPeers, "--initial-advertise-peer-urls="+etcdPeers, "--initial-cluster=default="+etcdPeers,
	); err != nil {
		return err
	}
	if err := s.startServer("kube-apiserver", "--etcd-servers="+etcdClients,
		"--bind-address="+ip, "--advertise-address="+ip, "--secure-port="+port,
		"--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--token-auth-file=tokens.csv",
		"--authorization-mode=RBAC", "--enable-admission-plugins=OwnerReferencesPermissionEnforcement", "--allow-privileged",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key",
		"--audit-policy-file=audit.yaml", "--audit-log-path="+s.AuditLog,
		"--service-cluster-ip-range=10.96.0.0/16",
		"--endpoint-reconciler-type=none", // endpoints may not be loopback addresses
	); err != nil {
		return err
	}
	return s.await(ctx, "the API server", func(ctx context.Context) error {
		return s.client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

func (s *Sandbox) startControllers(ctx context.Context) error {
	client := []string{"--kubeconfig=" + s.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"}
	if err := s.startServer("kube-scheduler", client...); err != nil {
		return err
	}
	if err := s.startServer("kube-controller-manager", append(client,
		"--root-ca-file=server.crt", "--service-account-private-key-file=accounts.key", "--flex-volume-plugin-dir=flex",
		"--controllers=*,-endpoints-controller,-endpointslice-controller,-endpointslice-mirroring-controller",
	)...); err != nil {
		return err
	}
	return s.await(ctx, "the controller manager", func(ctx context.Context) error {
		_, err := s.client.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

// configure writes the control plane's keys and settings, and makes the administrator's client.
func (s *Sandbox) configure(ip, port string) error {
	certificate, serverKey, err := cert.GenerateSelfSignedCertKey(ip, nil, nil)
	if err != nil {
		return err
	}
	accountsKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	s.Config = &rest.Config{
		Host:            "https://" + net.JoinHostPort(ip, port),
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		BearerToken:     rand.Text(),
		QPS:             -1,
	}
	if s.client, err = kubernetes.NewForConfig(s.Config); err != nil {
		return err
	}
	s.Kubeconfig = filepath.Join(s.Dir, "kubeconfig")
	s.AuditLog = filepath.Join(s.Dir, "log", "audit.jsonl")
	if err := s.writeKubeconfig(s.Kubeconfig, metav1.NamespaceDefault, s.Config.BearerToken); err != nil {
		return err
	}
	return writeFiles(s.Dir, map[string][]byte{
		"server.crt":   certificate,
		"server.key":   serverKey,
		"accounts.key": accountsKey,
		"tokens.csv":   []byte(s.Config.BearerToken + ",admin,admin,system:masters\n"),
		"audit.yaml":   []byte(auditPolicy),
	})
}

func (s *Sandbox) writeKubeconfig(path, namespace, token string) error {
	const name = "sandbox"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: s.Config.Host, CertificateAuthorityData: s.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}, path)
}

// startServer runs a part of the control plane in Dir, with none of the caller's
// environment: etcd would take settings from it, and clients a proxy.
func (s *Sandbox) startServer(name string, args ...string) error {
	cmd := exec.Command(filepath.Join(s.binaries, name), args...)
	cmd.Dir, cmd.Env = s.Dir, append([]string{"HOME=" + s.Dir}, s.serverEnv...)
	server, err := startProcess(cmd, filepath.Join(s.Dir, "log", name+".log"))
	if err != nil {
		return err
	}
	s.servers = append(s.servers, server)
	return nil
}
