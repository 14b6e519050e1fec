"""Brings a browser's connections to a server in another network namespace."""

import contextlib
import socket
import threading


def in_thread(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def copy(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def relay(client, address):
    with client, contextlib.suppress(OSError), socket.create_connection(address) as server:
        for end in client, server:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers = in_thread(copy, server, client)
        copy(client, server)
        answers.join()


def relay_all(listener):
    """The listener is in the caller's namespace, and the server has the same address in ours."""
    while True:
        in_thread(relay, listener.accept()[0], listener.getsockname())
