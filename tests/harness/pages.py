"""Serves the pages in fixtures/ to a test's browser, on the loopback interface."""

import http.server
import queue
import threading

from harness.paths import FIXTURES


class PageServer:
    """What a page posts to /record is appended to the file `record`.

    `posts` has every other POST as (path, body), and /commands streams what send() is given.
    """

    def __init__(self, record):
        self.posts = []
        self._streams = []
        pages = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=FIXTURES)

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if self.path == "/record":
                    with record.open("ab") as log:
                        log.write(body)
                else:
                    pages.posts.append((self.path, body))
                self.send_response(204)
                self.end_headers()

            def do_GET(self):
                if self.path != "/commands":
                    super().do_GET()
                    return
                pages._streams.append(stream := queue.Queue())
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                # Firefox takes the stream for open only once it has had some of it.
                self.wfile.write(b":\n\n")
                while command := stream.get():
                    self.wfile.write(f"data: {command}\n\n".encode())

            def log_message(self, *_):
                pass

        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def send(self, command):
        """To the page that was loaded last."""
        self._streams[-1].put(command)

    def close(self):
        for stream in self._streams:
            stream.put(None)
        self._server.shutdown()
        self._server.server_close()
