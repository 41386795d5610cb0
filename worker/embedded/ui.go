package embedded

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strconv"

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
	// The UI wants a fixed address, and the engine's changes when it moves.
	relay, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return "", fmt.Errorf("starting the Temporal UI: %w", err)
	}
	go e.relay(relay)
	server := &config.Config{
		TemporalGRPCAddress: relay.Addr().String(), Host: loopback, Port: usualUIPort,
		EnableUI: true, DefaultNamespace: client.DefaultNamespace, HideLogs: true, DisableNewsFetch: true, DisableWriteActions: true,
		CORS: config.CORS{CookieInsecure: true},
	}
	started := ui.NewServer(options.WithConfigProvider(server))
	if probe, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(usualUIPort))); err != nil || probe.Close() != nil {
		server.Port = freeport.MustGetFreePort()
	}
	go func() {
		if err := started.Start(); err != nil {
			slog.Error("the Temporal UI stopped", "error", err)
		}
	}()
	return "http://" + net.JoinHostPort(loopback, strconv.Itoa(server.Port)), nil
}

func (e *Engine) relay(listener net.Listener) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			far, err := e.Dial(context.Background())
			if err != nil {
				return
			}
			go func() {
				defer far.Close()
				_, _ = io.Copy(far, near)
			}()
			_, _ = io.Copy(near, far)
		}()
	}
}
