"""A spectator that follows docs/protocol.md. It shares no code with libpercept, and takes
even its schema from that page.

Usage: /usr/bin/python3 independent_client.py IP:PORT TOKEN
"""

import base64
import importlib
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import enet
from nacl import bindings

PAGE = Path(__file__).resolve().parents[3] / "docs/protocol.md"
HELLO, CHALLENGE, REFUSAL, SEALED = 1, 2, 3, 4
LIFETIME_S = 120


def load_schema() -> Any:
    blocks = re.findall(r"```proto\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "link.proto").write_text("".join(blocks), encoding="utf-8")
        subprocess.run(["protoc", "--python_out=.", "link.proto"], cwd=folder, check=True)
        sys.path.insert(0, folder)
        return importlib.import_module("link_pb2")


class Refused(Exception):
    pass


class Window:
    def __init__(self) -> None:
        self.newest = 0
        self.received = 0

    def has(self, number: int) -> bool:
        return 0 <= self.newest - number < 64 and bool(self.received >> self.newest - number & 1)

    def add(self, number: int) -> bool:
        if number > self.newest:
            self.received = (self.received << min(64, number - self.newest)) % 2**64
            self.newest = number
        elif self.newest - number >= 64 or self.has(number):
            return False
        self.received |= 1 << self.newest - number
        return True


class Records:
    def __init__(self, data: bytes, units_per_m: int) -> None:
        self.data = data
        self.at = 0
        self.units_per_m = units_per_m

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def varint(self) -> int:
        low = self.byte()
        return low if low < 128 else low - 128 + 128 * self.varint()

    def position(self) -> list[float]:
        zigzags = [self.varint() for _ in range(3)]
        return [((n >> 1) ^ -(n & 1)) * self.units_per_m / 20 for n in zigzags]

    def target(self) -> tuple[int, float, int, int, bool, list[float]]:
        target, confidence, flags = self.varint(), self.byte() / 250, self.byte()
        return target, confidence, flags & 7, flags >> 3 & 7, bool(flags & 64), self.position()

    def pose(self) -> tuple[list[float], list[int]]:
        return self.position(), [(self.byte() ^ 128) - 128 for _ in range(3)]


@dataclass
class Entry:
    packet: int
    has_targets: bool


class Replica:
    def __init__(self, stream: int) -> None:
        self.stream = stream
        self.window = Window()
        self.entries: dict[int, Entry] = {}
        self.claim = range(0)

    def apply(self, update: Any) -> None:
        if not self.window.add(update.number):
            return
        if update.number == self.window.newest and update.HasField("light"):
            print(f"light {update.light / 250}")
        records = Records(update.records, update.units_per_m)
        while records.at < len(records.data):
            self.apply_record(records, update)
        if update.HasField("sequence") and update.number >= self.claim.stop:
            self.claim = range(update.number - update.needs, update.number + 1)
        if self.claim and all(map(self.window.has, self.claim)):
            count = sum(entry.has_targets for entry in self.entries.values())
            print(f"up to date with {count} observers")

    def apply_record(self, records: Records, update: Any) -> None:
        observer, time_us = records.varint(), update.time_us - records.varint()
        flags = records.byte()
        count, awareness = divmod(flags & 63, 5)
        detect = records.varint() / 10000 if flags & 64 else 0.35
        targets = [records.target() for _ in range(count)]
        pose = records.pose() if flags & 128 else None
        if observer not in self.entries or self.entries[observer].packet < update.number:
            self.entries[observer] = Entry(update.number, count > 0)
            print(f"{observer} at {time_us} us: awareness {awareness}, detect {detect}, "
                  f"targets {targets}, pose {pose}")


class Connection:
    def __init__(self, schema: Any, address: str, token: str) -> None:
        self.schema = schema
        ip, port = address.split(":")
        self.host = enet.Host(None, 1, 1, 0, 0)
        self.peer = self.host.connect(enet.Address(ip.encode(), int(port)), 1)
        if self.host.service(LIFETIME_S * 1000).type != enet.EVENT_TYPE_CONNECT:
            sys.exit("the daemon does not answer")

        parts = base64.urlsafe_b64decode(token.removeprefix("pct1.") + "==")
        hello = bytes([HELLO]) + schema.Hello(
            oldest_version=1, newest_version=1, token=parts[32:], nonce=os.urandom(32)
        ).SerializeToString()
        self.peer.send(0, enet.Packet(hello, enet.PACKET_FLAG_RELIABLE))
        challenge = self.receive(LIFETIME_S * 1000)
        if not challenge or challenge[0] != CHALLENGE:
            sys.exit("the daemon sent no challenge")
        keys = bindings.crypto_generichash_blake2b_salt_personal(
            struct.pack("<H", len(hello)) + hello + challenge, digest_size=64, key=parts[:32])
        self.send_key, self.receive_key = keys[:32], keys[32:]
        self.sent = 0
        self.window = Window()

    def receive(self, timeout_ms: int) -> Optional[bytes]:
        event = self.host.service(timeout_ms)
        if event.type == enet.EVENT_TYPE_DISCONNECT:
            sys.exit("the daemon closed the connection")
        if event.type != enet.EVENT_TYPE_RECEIVE:
            return None
        packet = bytes(event.packet.data)
        if packet[0] == REFUSAL:
            raise Refused(self.schema.Refusal.FromString(packet[1:]).code)
        return packet

    def send_ack(self, ack: Any) -> None:
        self.sent += 1
        counter = struct.pack("<I", self.sent)
        sealed = bindings.crypto_aead_chacha20poly1305_ietf_encrypt(
            ack.SerializeToString(), None, counter + bytes(8), self.send_key)
        flags = enet.PACKET_FLAG_RELIABLE if self.sent == 1 else enet.PACKET_FLAG_UNSEQUENCED
        self.peer.send(0, enet.Packet(bytes([SEALED]) + counter + sealed, flags))

    def receive_update(self) -> Any:
        packet = self.receive(1000)
        if not packet or packet[0] != SEALED:
            return None
        message = bindings.crypto_aead_chacha20poly1305_ietf_decrypt(
            packet[5:], None, packet[1:5] + bytes(8), self.receive_key)
        if not self.window.add(struct.unpack("<I", packet[1:5])[0]):
            return None
        update = self.schema.Update.FromString(message)
        if update.HasField("refusal"):
            raise Refused(update.refusal.code)
        return update


def spectate(address: str, token: str) -> None:
    schema = load_schema()
    connection = Connection(schema, address, token)
    connection.send_ack(schema.Ack(replica=1, spectate=schema.Spectate(revision=1, poses=True)))
    replica = Replica(0)
    deadline = time.monotonic() + LIFETIME_S
    while time.monotonic() < deadline:
        update = connection.receive_update()
        if update and update.stream > replica.stream:
            replica = Replica(update.stream)
        if update and update.stream and update.stream == replica.stream:
            replica.apply(update)
        sys.stdout.flush()
        connection.send_ack(schema.Ack(replica=1, stream=replica.stream,
                                       newest=replica.window.newest,
                                       received=replica.window.received))


if __name__ == "__main__":
    try:
        spectate(*sys.argv[1:])
    except Refused as refusal:
        print(f"refused with code {refusal}")
