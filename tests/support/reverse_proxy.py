"""A reverse proxy that ends TLS and takes a prefix off each path."""

import ssl
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def behind_a_prefix(backend_url, prefix, pki):
    """Gives the URL at which the backend now is. Any path outside the prefix is a 500."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pki / "cert.pem", pki / "key.pem")

    class Forwarder(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{prefix}/"):
                self.send_error(500)
                return
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            with closing(HTTPConnection(backend_url.removeprefix("http://"))) as backend:
                backend.request(self.command, self.path.removeprefix(prefix), body, self.headers)
                reply = backend.getresponse()
                self.send_response_only(reply.status)
                for header in reply.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply.read())

        def do_POST(self):
            self.do_GET()

    def serve(connection, address, server):
        # A browser drops connections that it opened ahead of need.
        with suppress(OSError), context.wrap_socket(connection, server_side=True) as secured:
            Forwarder(secured, address, server)

    with ThreadingHTTPServer(("127.0.0.1", 0), serve) as front:
        thread = threading.Thread(target=front.serve_forever, args=[0.05])
        thread.start()
        try:
            yield f"https://127.0.0.1:{front.server_port}{prefix}"
        finally:
            front.shutdown()
            thread.join()
