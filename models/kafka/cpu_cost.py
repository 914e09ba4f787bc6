"""What a broker's work costs, in seconds of the reference vCPU (see `hardware.processors`)."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ksim.models.arrays import Floats
from ksim.models.constants import Constant, Profile

_LAB_CPU = "broker CPU in the lab's plaintext runs"
_LAB_TLS = "broker CPU in the lab's TLS runs"

APPEND = Constant(
    "cpu_append_s_per_byte", 1.68e-09, "s/B", "fitted", "one partition's ceiling on a 4-CPU pod"
)
RECEIVE = Constant(
    "cpu_receive_s_per_byte", 0.4e-9, "s/B", "guessed", "two copies, from the socket to the heap"
)
PACKET = Constant(
    "cpu_packet_s", 1.87e-06, "s", "fitted", "ceilings of 2- and 4-CPU pods at an MTU of 1500"
)
SEND = Constant(
    "cpu_send_s_per_byte", 0.4e-9, "s/B", "guessed", "sendfile copies nothing; TCP's own cost"
)
ENCRYPT = Constant("cpu_encrypt_s_per_byte", 1.26e-09, "s/B", "fitted", _LAB_TLS)
DECRYPT_SHARE = Constant(
    "cpu_decrypt_share", 0.75, "of encrypting", "guessed", "the same cipher, and no file to read"
)
OLD_JVM_TLS = Constant(
    "cpu_tls_java_11",
    2.4,
    "of Java 17's cost",
    "measured",
    "tests/lab/TlsCost.java on 11.0.1 and 17.0.15, the median of three runs each",
)
COLD_READ = Constant(
    "cpu_cold_read_s_per_byte", 0.3e-9, "s/B", "guessed", "page allocation and block I/O"
)
RECORD = Constant(
    "cpu_record_s", 0.15e-6, "s", "guessed", "the leader parses and checks each record's header"
)
BATCH = Constant(
    "cpu_batch_s", 10e-6, "s", "guessed", "a lock, a write call and an index entry on each replica"
)
REQUEST = Constant(
    "cpu_request_s", 50e-6, "s", "guessed", "parsing, two hand-overs and a reply, on a warm core"
)
HAND_OVER = Constant(
    "cpu_hand_over_s",
    0.000112,
    "s",
    "fitted",
    "broker CPU in KubeMQ's runs on GKE; threads wake for a request, poll, and sleep again",
)
CONSUMER_HAND_OVER = Constant(
    "cpu_consumer_hand_over",
    0.5,
    "of another request's",
    "guessed",
    "fetches wake together; the lab's run with six groups is too weak a hold for a fit",
)
WAKE_UP = Constant("cpu_wake_up_s", 0.00124, "s", "fitted", _LAB_CPU)
STAYS_WARM = Constant(
    "cpu_stays_warm_s", 0.03, "s", "guessed", "the lab's runs say only that it is above 10 ms"
)
IDLE = Constant("cpu_idle", 0.008, "vCPUs", "guessed", "heartbeats, timers and metrics")
IDLE_REPLICA = Constant(
    "cpu_idle_replica",
    2e-5,
    "vCPUs",
    "guessed",
    "checkpoints, scans and collections; the lab's runs cannot tell it from the cost in fetches",
)
SESSIONLESS = Constant(
    "cpu_sessionless_fetch",
    2.0,
    "of a partition in a session",
    "guessed",
    "the request names it and the response answers for it, every time",
)
HANDSHAKE = Constant(
    "cpu_handshake_s", 0.3e-3, "s", "guessed", "accepting a connection, ApiVersions and Metadata"
)
TLS_HANDSHAKE = Constant(
    "cpu_tls_handshake_s", 4e-3, "s", "guessed", "a key exchange and an RSA signature in the JVM"
)
AUTHENTICATION = Constant(
    "cpu_authentication_s", 2e-3, "s", "guessed", "a SASL exchange, or checking a certificate"
)
BUSY_WAIT = Constant(
    "cpu_busy_wait_s",
    0.003,
    "s",
    "documented",
    "Linux's time slice, for which a woken thread waits",
)


@dataclass(frozen=True)
class ByteCosts:
    """Seconds for one byte, by the thread that spends them."""

    receive: float  # a network thread takes it from a producer
    append: float  # an I/O thread writes it, holding the partition's lock
    send_to_consumer: float  # a network thread
    send_to_follower: float  # a network thread of the replication listener
    receive_from_leader: float  # a fetcher thread, while more is on the wire
    replicate: float  # the same thread decrypts and writes it, while nothing is
    cold_read: float


class Host(Protocol):
    @property
    def tls_clients(self) -> bool: ...
    @property
    def tls_in_cluster(self) -> bool: ...
    @property
    def mtu_bytes(self) -> float: ...
    @property
    def java(self) -> int: ...


def byte_costs(host: Host, profile: Profile) -> ByteCosts:
    # The network card splits what is sent, but the kernel sees each packet that arrives.
    receive = profile[RECEIVE] + profile[PACKET] / host.mtu_bytes
    # The cost of encrypting includes the copy through the JVM that replaces sendfile.
    encrypt = profile[ENCRYPT] * (profile[OLD_JVM_TLS] if host.java == 11 else 1.0)
    decrypt = encrypt * profile[DECRYPT_SHARE]
    return ByteCosts(
        receive=receive + host.tls_clients * decrypt,
        append=profile[APPEND],
        send_to_consumer=profile[SEND] + host.tls_clients * encrypt,
        send_to_follower=profile[SEND] + host.tls_in_cluster * encrypt,
        receive_from_leader=receive,
        replicate=profile[APPEND] + host.tls_in_cluster * decrypt,
        cold_read=profile[COLD_READ],
    )


def waking_s(produce_per_s: Floats, profile: Profile) -> Floats:
    """What a produce request costs beyond `REQUEST` on average, on a broker that serves so many.

    One that arrives after a quiet time finds the caches cold. The fetches that it sets off do not.

        waking = WAKE_UP / (1 + requests * STAYS_WARM)
    """
    return profile[WAKE_UP] / (1 + produce_per_s * profile[STAYS_WARM])


def hand_over_vcpus(vcpus_if_idle: Floats, other_vcpus: Floats, vcpus: Floats) -> Floats:
    """What sleeping and waking between requests takes, beside a broker's other work.

    A thread that finds its next request waiting does not sleep, so the cost falls with the idle
    share of the CPU, and lowers no ceiling. With H for the cost on an idle broker,

        h = H * (1 - (other + h) / vcpus)
    """
    free_vcpus = np.maximum(vcpus - other_vcpus, 0.0)
    spent: Floats = vcpus_if_idle * free_vcpus / (vcpus + vcpus_if_idle)
    return spent
