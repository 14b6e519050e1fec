"""Lets a test see, hold up or fail the commands that Tenure runs."""

import contextlib
import socketserver
import threading

from .hosts import TOP

# It tells the test before and after the real program runs, and waits for its word each time.
GO_BETWEEN = """#!/bin/bash
tell() {{
  echo "$1 $PPID ${{0##*/}} ${{*:2}}" >&9
  read -r -u 9 word
  [[ $word == go ]] || {{ echo "No route to host" >&2; exit 255; }}
}}
exec 9<>/dev/tcp/127.0.0.1/{port}
tell before "$@"
PATH=${{PATH#*:}} "${{0##*/}}" "$@" 9>&-
code=$?
tell after "$@"
exit $code
"""


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with contextlib.suppress(ConnectionError):
            for line in self.rfile:
                moment, process, command = line.decode().rstrip("\n").split(" ", 2)
                if command.startswith("ssh "):
                    host, _, rest = command.partition(" -- ")[2].partition(" ")
                    command = f"{host}: " + " ".join(rest.replace("'", "").split()[3:])
                else:
                    command = f"head: {command}"
                if moment == "after":
                    self.server.done.append(command)
                goes_on = self.server.heed(moment, command, int(process)) is not False
                self.wfile.write(b"go\n" if goes_on else b"fail\n")


class Commands(socketserver.ThreadingTCPServer):
    """`heed` is called with a moment, "HOST: COMMAND" and the step's process. False fails it."""

    daemon_threads, request_queue_size = True, 128
    folder = TOP / "go-between"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.reset()
        self.folder.mkdir()
        for name in "ssh", "mount", "umount", "chown":
            (self.folder / name).write_text(GO_BETWEEN.format(port=self.server_address[1]))
            (self.folder / name).chmod(0o755)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.done, self.heed = [], lambda *_: None

    @contextlib.contextmanager
    def held(self, applies):
        """Holds up the commands that `applies` to. Gives an event that says when one is."""
        reached, released = threading.Event(), threading.Event()

        def heed(moment, command, _):
            if moment == "before" and applies(command):
                reached.set()
                released.wait()

        self.heed = heed
        try:
            yield reached
        finally:
            self.heed = lambda *_: None
            released.set()
