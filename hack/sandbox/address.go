package sandbox

import (
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"syscall"
)

// addresses hands out a /16 of loopback that no other sandbox uses, so that pods
// can listen on the same port, in one sandbox or in several.
type addresses struct {
	block int
	used  atomic.Int32
	// reservation is an abstract socket, whose name the kernel frees when its owner dies.
	reservation net.Listener
}

func reserveAddresses() (*addresses, error) {
	for block := 100; block < 255; block++ {
		reservation, err := net.Listen("unix", fmt.Sprintf("@joulemap-sandbox-127.%d", block))
		if err == nil {
			return &addresses{block: block, reservation: reservation}, nil
		}
		if !errors.Is(err, syscall.EADDRINUSE) {
			return nil, err
		}
	}
	return nil, errors.New("other sandboxes hold every block of loopback addresses")
}

func (a *addresses) next() string {
	n := a.used.Add(1)
	return fmt.Sprintf("127.%d.%d.%d", a.block, byte(n>>8), byte(n))
}

func (a *addresses) release() {
	_ = a.reservation.Close() // fails only if already released
}

// freePort returns a port that nothing listens on at ip.
func freePort(ip string) (string, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(ip, "0"))
	if err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}
