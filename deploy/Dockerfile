# One image for every part. Build it from the repository's root:
#   docker build --platform linux/amd64 --file deploy/Dockerfile --tag whichside .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends swi-prolog-nox \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp whichside \
    && install --directory --owner whichside /var/cache/whichside

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement /tmp/requirements.txt

RUN --mount=target=/source pip install --no-cache-dir --no-deps /source

# Kernels are compiled for the processor that runs them, so on a part's first start, not here.
ENV NUMBA_CACHE_DIR=/var/cache/whichside/kernels XDG_CACHE_HOME=/var/cache
USER 10001
WORKDIR /tmp
ENTRYPOINT ["whichside"]
CMD ["--help"]
