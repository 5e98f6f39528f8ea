# From the repository's root: docker build -f deploy/Dockerfile -t traceveil .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /out/traceveil ./cmd/traceveil && mkdir -p /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/traceveil /usr/local/bin/traceveil
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
ENV TRACEVEIL_DATA=/data
VOLUME /data
EXPOSE 4318
ENTRYPOINT ["/usr/local/bin/traceveil"]
CMD ["run"]
