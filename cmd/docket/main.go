// Docket runs durable agents for contracts, pricing and legal work.
package main

import (
	"os"

	"docket/starter/cli"
	"docket/worker/embedded"
)

func main() { os.Exit(cli.Main(new(embedded.Engine))) }
