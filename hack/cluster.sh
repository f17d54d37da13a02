#!/usr/bin/env bash
# A real two-node Kubernetes cluster on one Linux machine, with no Docker engine
# and no registry. It needs root.
#
#   hack/cluster.sh install        install packages with apt-get and micromamba
#   hack/cluster.sh up             start the nodes cpu-1 and edge-1
#   hack/cluster.sh load FILE.tar  give every node the images in an archive
#   hack/cluster.sh run CMD...     run CMD in the cluster's network, with kubectl,
#                                  helm, KUBECONFIG and AUDIT_LOG set for it
#   hack/cluster.sh crash NODE ID  send SIGKILL to a container
#   hack/cluster.sh stop-api       send SIGKILL to the API server
#   hack/cluster.sh start-api      start it again
#   hack/cluster.sh disk DIR SIZE  put a small file system on DIR for the nodes,
#                                  and print where it is seen from outside
#   hack/cluster.sh down           stop the cluster and delete its state
#
# CLUSTER names the cluster (default: local), so that several can run at once.
# State and logs are in /var/tmp/joulemap-cluster-$CLUSTER. The cluster's network
# has no way out and no DNS. Every node starts with the image local/busybox:1.
set -euo pipefail
shopt -s nullglob

self=$(realpath "$0")
templates=${self%.sh}
name=joulemap-cluster-${CLUSTER:-local}
state=/var/tmp/$name
tools=${XDG_CACHE_HOME:-$HOME/.cache}/joulemap/tools
nodes=(cpu-1 edge-1)
# Node n has the address 10.244.n.1, and its pods the rest of 10.244.n.0/24.
gateway=10.244.0.1
services=10.96.0.0/16
kubernetes_service=10.96.0.1

export PATH=$tools/bin:$PATH:/usr/sbin:/sbin
export KUBECONFIG=$state/kubeconfig KUBECACHEDIR=$state/kubectl AUDIT_LOG=$state/log/audit.jsonl

fail() {
	echo "cluster.sh: $*" >&2
	exit 1
}

# missing prints those of the given programs that are not installed.
missing() {
	for program; do command -v "$program" >/dev/null || echo "$program"; done
}

missing_from_debian() {
	missing containerd ctr runc /usr/lib/cni/bridge ip iptables openssl busybox
}

missing_from_conda() {
	missing "$tools"/bin/{etcd,kube-apiserver,kube-controller-manager,kube-scheduler,kube-proxy,kubelet,kubectl,helm}
}

install_packages() {
	if [[ $(missing_from_debian) ]]; then
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
			busybox-static containerd containernetworking-plugins iproute2 iptables openssl runc
	fi
	if [[ $(missing_from_conda) ]]; then
		command -v micromamba >/dev/null || fail "Kubernetes is installed with micromamba, which is not on PATH"
		micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
			etcd kubernetes-helm kubernetes-{client,node,server}=1.34
	fi
}

# init is process 1 of the cluster's own PID, mount and network namespaces.
# Killing it makes the kernel end every process, mount and interface in them.
init() {
	local pid path
	cd "$state"
	read -r pid _ </proc/self/stat # still the machine's /proc, so the ID is the one seen from outside
	mount -t proc proc /proc
	# The kubelet, containerd and the network plugins write here, whatever their settings.
	for path in /run/containerd /var/lib/cni /var/lib/kubelet /var/log/containers; do
		mkdir -p $path
		mount -t tmpfs tmpfs $path
	done
	mount --make-rshared /

	ip link set lo up
	# Unless it is given an address, a bridge changes its own as pods come and go.
	ip link add cluster address 02:00:0a:f4:00:01 up type bridge
	ip address add $gateway/16 dev cluster
	ip route add $services dev cluster
	echo 1 >/proc/sys/net/ipv4/ip_forward

	echo "$pid" >init.pid
	sleep infinity &
	wait # and meanwhile reap orphans
}

init_pid() { cat "$state/init.pid" 2>/dev/null; }

# running also looks at the process's folder, as a reboot may have given its ID to another.
running() { [[ /proc/$(init_pid)/cwd -ef $state ]]; }

run() {
	running || fail "$name is not up"
	nsenter --target "$(init_pid)" --net "$@"
}

# daemon LOG CMD... starts a server in all of the cluster's namespaces.
daemon() {
	run --mount --pid --wd setsid --fork "${@:2}" </dev/null &>>"$state/log/$1.log"
}

# await WHAT CMD... waits up to three minutes for CMD to succeed.
await() {
	local deadline=$((SECONDS + 180))
	until "${@:2}" &>/dev/null; do
		((SECONDS < deadline)) || fail "$1 did not come up; see $state/log, then run '$0 down'"
		sleep 0.3
	done
}

start_api() {
	# shellcheck disable=SC2016 # the inner shell's own ID, which the server keeps
	daemon kube-apiserver sh -c 'echo $$ >kube-apiserver.pid; exec "$@"' - kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
		--advertise-address=$gateway --service-cluster-ip-range=$services \
		--tls-cert-file=server.crt --tls-private-key-file=server.key --token-auth-file=tokens.csv \
		--authorization-mode=RBAC --enable-admission-plugins=OwnerReferencesPermissionEnforcement --allow-privileged \
		--service-account-issuer=https://kubernetes.default.svc \
		--service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key \
		--audit-policy-file="$templates/audit.yaml" --audit-log-path="$AUDIT_LOG" \
		--kubelet-preferred-address-types=InternalIP
	await "the API server" run kubectl get --raw /readyz
}

stop_api() {
	run --mount --pid sh -c "kill -KILL $(cat "$state/kube-apiserver.pid")"
}

start_control_plane() {
	local token controller=(--kubeconfig="$KUBECONFIG" --leader-elect=false)
	token=$(openssl rand -hex 24)
	echo "$token,admin,admin,system:masters" >"$state/tokens.csv"
	openssl ecparam -name prime256v1 -genkey -noout -out "$state/accounts.key"
	openssl ecparam -name prime256v1 -genkey -noout -out "$state/server.key"
	openssl req -x509 -key "$state/server.key" -out "$state/server.crt" -days 365 \
		-subj "/CN=$name" -addext "subjectAltName=IP:$gateway,IP:$kubernetes_service"
	render kubeconfig "$state" "s|@TOKEN@|$token|"

	daemon etcd etcd --data-dir=etcd --unsafe-no-fsync
	start_api
	daemon kube-scheduler kube-scheduler "${controller[@]}"
	daemon kube-controller-manager kube-controller-manager "${controller[@]}" \
		--root-ca-file=server.crt --service-account-private-key-file=accounts.key --flex-volume-plugin-dir=flex
}

# render TEMPLATE DIR SED_SCRIPT writes a file of hack/cluster/ into DIR, filling in its @NAMES@.
render() {
	sed -e "s|@DIR@|$2|g; s|@GATEWAY@|$gateway|g" -e "$3" "$templates/$1" >"$2/$1"
}

# pack_busybox writes the archive of local/busybox:1. With no arguments it sleeps,
# so it serves as each pod's pause container too.
pack_busybox() {
	local dir=$state/busybox applet digest
	mkdir -p "$dir"/root/{bin,tmp}
	chmod 1777 "$dir/root/tmp"
	cp "$(command -v busybox)" "$dir/root/bin/"
	for applet in $(busybox --list); do [[ $applet == busybox ]] || ln -s busybox "$dir/root/bin/$applet"; done
	tar --create --file "$dir/layer.tar" --directory "$dir/root" --mode=a+rX bin tmp
	read -r digest _ < <(sha256sum "$dir/layer.tar")
	render busybox.json "$dir" "s|@DIGEST@|$digest|; s|@ARCH@|$(dpkg --print-architecture)|"
	echo '[{"RepoTags": ["local/busybox:1"], "Config": "busybox.json", "Layers": ["layer.tar"]}]' >"$dir/manifest.json"
	tar --create --file "$dir.tar" --directory "$dir" manifest.json busybox.json layer.tar
}

cgroup_hierarchies() { findmnt --raw --noheadings --types cgroup,cgroup2 --output TARGET; }

start_node() {
	local node=$1 subnet=10.244.$2 dir=$state/nodes/$1 file hierarchy
	mkdir -p "$dir"
	for file in cni.conflist containerd.toml kubelet.yaml; do
		render $file "$dir" "s|@SUBNET@|$subnet|g; s|@CGROUP@|/$name.$node|"
	done
	for hierarchy in $(cgroup_hierarchies); do
		mkdir -p "$hierarchy/$name.$node"
		# Under cgroup v1, nothing can join a new cpuset until it has processors and memory.
		for file in "$hierarchy"/cpuset.{cpus,mems}; do
			[[ ! -e $file ]] || cp "$file" "$hierarchy/$name.$node/"
		done
	done
	run ip address add "$subnet.1/16" dev cluster

	daemon "containerd-$node" containerd --config "$dir/containerd.toml"
	await "containerd on $node" import_on "$node" "$state/busybox.tar"
	daemon "kubelet-$node" kubelet --hostname-override="$node" --node-ip="$subnet.1" \
		--config="$dir/kubelet.yaml" --kubeconfig="$KUBECONFIG" --root-dir="$dir/kubelet" --cert-dir="$dir/certificates"
}

ctr_on() { ctr --address "$state/nodes/$1/containerd.sock" --namespace k8s.io "${@:2}"; }

import_on() { ctr_on "$1" images import "$2" >/dev/null; }

crash() { ctr_on "$1" tasks kill --signal SIGKILL "$2"; }

disk() {
	run --mount mount -t tmpfs -o "size=$2,mode=755" tmpfs "$1"
	echo "/proc/$(init_pid)/root$1"
}

load() {
	[[ -f ${1:-} ]] || fail "load needs an image archive"
	running || fail "$name is not up"
	for node in "${nodes[@]}"; do import_on "$node" "$1"; done
}

up() {
	local absent i
	absent=$(missing_from_debian && missing_from_conda)
	[[ ! $absent ]] || fail "run '$0 install' first; missing:"$'\n'"$absent"
	mkdir -m 700 "$state" || fail "run '$0 down' first, or set another CLUSTER"
	mkdir "$state/log"
	setsid --fork unshare --fork --pid --mount --net "$self" init </dev/null &>"$state/log/init.log"
	await "the cluster's namespace" running

	start_control_plane
	pack_busybox
	for i in "${!nodes[@]}"; do start_node "${nodes[i]}" $((i + 1)); done
	# The nodes share one network, so one proxy serves both. It may not set the machine's conntrack limits.
	daemon kube-proxy kube-proxy --kubeconfig="$KUBECONFIG" --hostname-override="${nodes[0]}" --masquerade-all \
		--conntrack-{max-per-core,tcp-timeout-established,tcp-timeout-close-wait}=0
	await "a node" run kubectl wait --for=condition=Ready --timeout=0 "${nodes[@]/#/node/}"
	await "the controller manager" run kubectl get serviceaccount/default configmap/kube-root-ca.crt
	run kubectl get nodes
}

remove_cgroups() {
	local hierarchy cgroup
	for hierarchy in $(cgroup_hierarchies); do
		for cgroup in "$hierarchy/$name".*/; do find "$cgroup" -type d -delete || return; done
	done
}

down() {
	local deadline=$((SECONDS + 60))
	if running; then kill -KILL "$(init_pid)"; fi
	# A cgroup can be removed once the last of its processes is gone.
	until remove_cgroups 2>/dev/null && rm -rf "$state" 2>/dev/null; do
		((SECONDS < deadline)) || fail "processes of $name have not ended"
		sleep 0.3
	done
}

[[ $name =~ ^[a-z0-9-]{1,50}$ ]] || fail "CLUSTER must be up to 33 lower-case letters, digits and dashes"
case ${1:-} in
install) install_packages ;;
up | load | run | crash | stop-api | start-api | disk | down | init)
	((EUID == 0)) || fail "$1 needs root"
	[[ $1 != init || $$ == 1 ]] || fail "init is only for up to call"
	"${1//-/_}" "${@:2}"
	;;
*)
	sed -n '2,/^set /s/^# \?//p' "$self" >&2
	exit 2
	;;
esac
