"""Answers on 8000 and 8001, with TLS on 8443, with TLS and client certificates on 8444, and on a Unix socket."""

import base64
import gzip
import hashlib
import json
import socketserver
import ssl
import threading
import time
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from urllib.request import parse_http_list, parse_keqv_list

FILE = b"content\n"
SHOWN = ["authorization", "cache-control", "content-type", "cookie", "host", "user-agent", "x-test"]


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def version_string(self):
        return "test"

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def echo(self, body):
        seen = {name: self.headers[name] for name in SHOWN if name in self.headers}
        shown = body.decode()
        if seen.get("content-type", "").startswith("multipart/"):
            form = message_from_bytes(f"Content-Type: {seen.pop('content-type')}\n\n".encode() + body)
            shown = sorted(
                [part.get_param("name", header="content-disposition"), part.get_filename() or ""]
                + [part.get_content_type(), part.get_payload(decode=True).decode()]
                for part in form.get_payload()
            )
        answer = {"method": self.command, "target": self.path, "body": shown, **seen}
        self.reply(200, json.dumps(answer).encode(), Content_Type="application/json")

    def digest_holds(self):
        scheme, _, fields = self.headers.get("authorization", "").partition(" ")
        given = parse_keqv_list(parse_http_list(fields))
        return scheme == "Digest" and given["response"] == md5(
            md5("me", "test", "s3cret"), "n", given["nc"], given["cnonce"], "auth", md5(self.command, self.path)
        )

    def handle_any(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if url.path == "/redirect":
            self.reply(int(query.get("status", 302)), Location=query["to"], Set_Cookie="hop=1; Path=/")
        elif url.path == "/status":
            self.reply(int(query["is"]), b'{"error": true}', Content_Type="application/problem+json")
        elif url.path == "/basic" and self.headers["authorization"] != "Basic " + base64.b64encode(b"me:s3cret").decode():
            self.reply(401, WWW_Authenticate='Basic realm="test"')
        elif url.path == "/digest" and not self.digest_holds():
            self.reply(401, WWW_Authenticate='Digest realm="test", nonce="n", qop="auth"')
        elif url.path == "/digest":
            self.reply(200)
        elif url.path == "/gzip":
            self.reply(200, gzip.compress(FILE, mtime=0), Content_Encoding="gzip")
        elif url.path == "/latin":
            self.reply(200, b"caf\xe9", Content_Type="text/plain; charset=ISO-8859-1")
        elif url.path == "/slow":
            time.sleep(60)
        elif url.path == "/short":
            self.reply(200, FILE, Content_Length=100)
        elif url.path == "/named":
            self.reply(200, FILE, Content_Disposition='attachment; filename="../given.txt"')
        elif url.path == "/sums":
            self.reply(200, f"00  other\n{hashlib.sha256(FILE).hexdigest()} *file.txt\n".encode())
        elif url.path == "/file.txt":
            self.reply(304) if "if-modified-since" in self.headers else self.reply(200, FILE)
        else:
            self.echo(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_PURGE = handle_any


def secured(port, verify_mode):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("/srv/server.pem", "/srv/server.key")
    context.load_verify_locations("/srv/client.pem")
    context.verify_mode = verify_mode
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return server


servers = [
    socketserver.ThreadingUnixStreamServer("/srv/socket", Handler),
    secured(8443, ssl.CERT_NONE),
    secured(8444, ssl.CERT_REQUIRED),
    ThreadingHTTPServer(("127.0.0.1", 8001), Handler),
    ThreadingHTTPServer(("127.0.0.1", 8000), Handler),
]
for server in servers:
    threading.Thread(target=server.serve_forever).start()
threading.Event().wait()
