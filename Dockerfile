FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/coatcheck \
    && /opt/coatcheck/bin/pip install --no-cache-dir --constraint constraints.txt ".[bedrock,ocr,postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home coatcheck && install -d -o coatcheck -m 700 /data
COPY --from=build /opt/coatcheck /opt/coatcheck
ENV PATH=/opt/coatcheck/bin:$PATH COATCHECK_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8787
# The empty ProxyHandler keeps an HTTP_PROXY out of the check.
HEALTHCHECK --interval=10s --start-period=15s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8787/readyz', timeout=5)"]
ENTRYPOINT ["coatcheck"]
CMD ["serve", "--host", "0.0.0.0"]
