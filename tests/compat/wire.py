"""The host link as a stored release spoke it, with no secret: to capture, and to play again."""

import hashlib
import importlib.util
import io
import select
import socket
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from programs import PATIENCE_S, run

HOST_KEY = hashlib.blake2b(b"percept host", key=hashlib.blake2b(digest_size=32).digest(),
                           digest_size=32).digest()
PEER, DAEMON = 0, 1


def load_schema(release: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        run("protoc", f"--python_out={folder}", "host_link.proto", cwd=release)
        spec = importlib.util.spec_from_file_location("schema", f"{folder}/host_link_pb2.py")
        assert spec and spec.loader
        schema = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(schema)
        return schema


def messages(stream: io.BufferedIOBase, kind: Any) -> Iterator[Any]:
    while head := stream.read(4):
        yield kind.FromString(stream.read(struct.unpack("<I", head)[0]))


def stored(path: Path, kind: Any) -> list[Any]:
    return list(messages(io.BytesIO(path.read_bytes()), kind))


def send(link: socket.socket, message: Any) -> None:
    link.sendall(struct.pack("<I", message.ByteSize()) + message.SerializeToString())


def proof(prover: int, hello: Any, challenge: Any) -> bytes:
    """A captured proof is good for one connection only, so playing again needs a new one."""
    purpose = struct.pack("<BBBH", prover, hello.role, hello.read_only, challenge.version)
    return hashlib.blake2b(purpose + hello.nonce + challenge.nonce, key=HOST_KEY,
                           digest_size=32).digest()


def connect(address: str) -> socket.socket:
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), PATIENCE_S)


def listen() -> tuple[socket.socket, str]:
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(PATIENCE_S)
    return listener, f"127.0.0.1:{listener.getsockname()[1]}"


def capture(host: socket.socket, daemon: socket.socket) -> tuple[bytes, bytes]:
    """Passes bytes both ways until one end closes. Gives what each sent."""
    sent = {host: b"", daemon: b""}
    while True:
        source = select.select([host, daemon], [], [], PATIENCE_S)[0][0]
        if not (data := source.recv(1 << 16)):
            return sent[host], sent[daemon]
        sent[source] += data
        (daemon if source is host else host).sendall(data)


def play_host(link: socket.socket, release: Path, schema: Any) -> list[Any]:
    """Sends the stored requests to a daemon, and gives its results."""
    hello, login, *requests = stored(release / "host_requests", schema.Request)
    results: list[Any] = []
    with link.makefile("rb") as stream:
        responses = messages(stream, schema.Response)
        send(link, hello)
        login.login.proof = proof(PEER, hello.hello, next(responses).challenge)
        send(link, login)
        for request in (request for request in requests if request.sequence):
            request.acknowledged = len(results)
            send(link, request)
            while not results or results[-1].sequence < request.sequence:
                if (response := next(responses)).HasField("result"):
                    results.append(response.result)
    return results


def play_daemon(link: socket.socket, release: Path, schema: Any) -> None:
    """Answers a host with the stored responses."""
    challenge, welcome, *responses = stored(release / "host_responses", schema.Response)
    results = [response for response in responses if response.HasField("result")]
    with link.makefile("rb") as stream:
        requests = messages(stream, schema.Request)
        hello = next(requests).hello
        send(link, challenge)
        login = next(requests).login
        assert login.proof == proof(PEER, hello, challenge.challenge)
        welcome.welcome.proof = proof(DAEMON, hello, challenge.challenge)
        welcome.welcome.match = login.match
        send(link, welcome)
        for request in requests:
            if request.HasField("goodbye"):
                return
            while results and results[0].result.sequence <= request.sequence:
                send(link, results.pop(0))
