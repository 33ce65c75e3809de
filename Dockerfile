# docker build -t keepword:0.1.0 .
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
COPY . /opt/source
RUN --mount=type=cache,target=/root/.cache \
    python -m pip wheel --no-deps --wheel-dir /opt/wheel /opt/source \
    && python -m venv --without-pip /opt/keepword \
    && python -m pip --python /opt/keepword/bin/python install --constraint /opt/source/constraints.txt /opt/wheel/*.whl

# Converting the models needs torch, which stays behind in this stage.
FROM build AS models
# Name PyTorch's index of CPU wheels here, to save the download of CUDA libraries that nothing uses.
ARG TORCH_INDEX=
ARG EMBEDDER=sentence-transformers/all-MiniLM-L6-v2
RUN --mount=type=cache,target=/root/.cache \
    python -m pip --python /opt/keepword/bin/python install --constraint /opt/source/constraints.txt \
        ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} "$(echo /opt/wheel/*.whl)[export]" \
    && /opt/keepword/bin/keepword models --embedder "$EMBEDDER" --models-dir /opt/models

FROM ${PYTHON_IMAGE}
ARG EMBEDDER=sentence-transformers/all-MiniLM-L6-v2
COPY --from=models /opt/models /opt/models
COPY --from=build /opt/keepword /opt/keepword
ENV PATH=/opt/keepword/bin:$PATH \
    ORT_DISABLE_TELEMETRY=1 \
    KEEPWORD_MODELS_DIR=/opt/models \
    KEEPWORD_EMBEDDER=$EMBEDDER \
    KEEPWORD_HOST=0.0.0.0 \
    KEEPWORD_OPS_HOST=0.0.0.0
USER 65532:65532
EXPOSE 4100 4101
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.getenv('KEEPWORD_OPS_PORT', 4101))); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["keepword"]
CMD ["serve"]
