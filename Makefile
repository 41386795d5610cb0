export CGO_ENABLED := 0
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/node_modules/.bin:$(PATH)

.PHONY: build test bench

build:
	go build -ldflags '-s -w' -o bin/docket ./cmd/docket

test:
	go test ./...
