package embedded

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strconv"
	"time"

	ui "github.com/temporalio/ui-server/v2/server"
	"github.com/temporalio/ui-server/v2/server/config"
	options "github.com/temporalio/ui-server/v2/server/server_options"
	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common/testing/freeport"
)

const usualUIPort = 8233

// ServeUI starts the Temporal UI on its usual port or, if that is busy, on a
// free one. It only looks: jobs are paused and cancelled through Docket, which
// keeps their records.
func (e *Engine) ServeUI() (string, error) {
	// The UI wants a fixed address for the engine, whose own changes when it moves.
	engine, err := relay(0, e.Dial)
	if err != nil {
		return "", err
	}
	settings := &config.Config{
		TemporalGRPCAddress: engine, Host: loopback, Port: freeport.MustGetFreePort(),
		EnableUI: true, DefaultNamespace: client.DefaultNamespace, HideLogs: true, DisableNewsFetch: true, DisableWriteActions: true,
		CORS: config.CORS{CookieInsecure: true},
	}
	go func() {
		if err := ui.NewServer(options.WithConfigProvider(settings)).Start(); err != nil {
			slog.Error("the Temporal UI stopped", "error", err)
		}
	}()
	// The UI ends the process if its port is taken, so it never binds the contested one itself.
	address, err := relay(usualUIPort, func(ctx context.Context) (net.Conn, error) {
		for {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", onLoopback(settings.Port))
			if err == nil || ctx.Err() != nil {
				return conn, err
			}
			time.Sleep(lookEvery)
		}
	})
	return "http://" + address, err
}

func onLoopback(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

// relay listens on a port, or else on a free one, and joins each connection to one from dial.
func relay(port int, dial func(context.Context) (net.Conn, error)) (address string, err error) {
	listener, err := net.Listen("tcp", onLoopback(port))
	if err != nil {
		listener, err = net.Listen("tcp", onLoopback(0))
	}
	if err != nil {
		return "", fmt.Errorf("starting the Temporal UI: %w", err)
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go join(near, dial)
		}
	}()
	return listener.Addr().String(), nil
}

func join(near net.Conn, dial func(context.Context) (net.Conn, error)) {
	defer near.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	far, err := dial(ctx)
	if err != nil {
		return
	}
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	_, _ = io.Copy(near, far)
}
