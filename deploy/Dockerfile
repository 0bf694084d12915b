# From the repository's root: docker build -f deploy/Dockerfile -t sealegs .
FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY pyproject.toml uv.lock README.md ./
COPY bot bot
COPY migrations migrations
COPY rules rules
RUN UV_PROJECT_ENVIRONMENT=/opt/sealegs uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.12-slim
RUN useradd --system --uid 10001 sealegs && install -d -m 700 -o sealegs /data
COPY --from=build /opt/sealegs /opt/sealegs
COPY deploy/run-with-backoff /usr/local/bin/
ENV PATH=/opt/sealegs/bin:$PATH SEALEGS_DATABASE=/data/sealegs.db
USER sealegs
WORKDIR /data
VOLUME /data
CMD ["run-with-backoff"]
