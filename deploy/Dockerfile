# One image for every part. Build it from the repository's root:
#   docker build --file deploy/Dockerfile --tag whichside .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends swi-prolog-nox \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp whichside

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement /tmp/requirements.txt

# The wheel's own hook would compile with the newest numba, and not with the locked one.
RUN --mount=target=/source HATCH_BUILD_NO_HOOKS=1 pip install --no-cache-dir --no-deps /source

# Kernels for this very processor would be compiled again on a node with any other.
ENV NUMBA_CPU_NAME=generic XDG_CACHE_HOME=/var/cache
RUN whichside compile && chmod --recursive a+rX /var/cache/whichside

USER 10001
WORKDIR /tmp
ENTRYPOINT ["whichside"]
CMD ["--help"]
