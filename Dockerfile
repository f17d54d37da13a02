# `make image` builds the same image with no container engine; keep hack/image in step.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH \
    go build -buildvcs=false -ldflags "-s -w -X main.version=$VERSION" -o /joulemap ./cmd/joulemap

# The program carries its own CA roots and time zones, so the image needs no other file.
FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.source="https://github.com/joulemap/joulemap" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="$VERSION"
COPY --from=build /joulemap /joulemap
USER 65532:65532
ENTRYPOINT ["/joulemap"]
