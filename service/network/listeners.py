"""The ports that the service answers on. They change while it runs, as other devices are let in or ask for HTTPS."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn

from blitzcam.service.network.addresses import ServeError, lan_addresses, listen, listen_from, own_names, writing_to
from blitzcam.service.network.certificate import CERTIFICATE_NAME, kept_certificate


class Listeners(uvicorn.Server):
    """One service on one port, and on a second one for HTTPS once a phone has wanted its live camera."""

    def __init__(self, config: uvicorn.Config, first: socket.socket, folder: Path, lan: bool, https: bool) -> None:
        super().__init__(config)
        self.folder = folder
        self.on_shutdown: Callable[[], None] = lambda: None
        """Called before the ports close."""
        self._first = first
        self._port: int = first.getsockname()[1]
        self._secure_port = self._port if https else None
        self._lan = lan
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._changing = asyncio.Lock()
        if https:
            self._load_certificate()

    def url(self, host: str) -> str:
        return f"{'https' if self._port == self._secure_port else 'http'}://{host}:{self._port}/"

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        await self._accept(self._first)
        await self._restore_secure_port()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.on_shutdown()
        await super().shutdown(sockets)

    def stop(self) -> None:
        """From any thread."""
        self.should_exit = True

    async def share(self, lan: bool) -> None:
        """Listen on every network, or on loopback alone. Open connections go on. Raises ServeError."""
        async with self._changing:
            if lan == self._lan:
                return
            for server in self.servers:
                server.close()
            self.servers.clear()
            if self._secure_port != self._port:
                self._secure_port = None
            try:
                await self._accept(listen(self._port, lan))
            except ServeError:
                await self._accept(listen(self._port, self._lan))
                raise
            self._lan = lan
        await self._restore_secure_port()

    async def secure_url(self, host: str) -> str:
        """Opens the port if need be, with a certificate for today's addresses. Raises ServeError."""
        async with self._changing:
            self._load_certificate()
            if self._secure_port is None:
                listener = listen_from(self._port + 1, self._lan)
                self._secure_port = listener.getsockname()[1]
                await self._accept(listener)
        return f"https://{host}:{self._secure_port}/"

    async def _restore_secure_port(self) -> None:
        """A phone that moved to HTTPS before a restart is still waiting there."""
        if self._lan and (self.folder / CERTIFICATE_NAME).exists():
            with suppress(ServeError):
                await self.secure_url("")

    def _load_certificate(self) -> None:
        names = (*own_names(self._lan), *(lan_addresses() if self._lan else ()))
        with writing_to(self.folder):
            self._tls.load_cert_chain(kept_certificate(self.folder, names))

    async def _accept(self, listener: socket.socket) -> None:
        # uvicorn opens ports only at its start. This is how it does so.
        protocol: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
        connect = partial(protocol, config=self.config, server_state=self.server_state, app_state=self.lifespan.state)
        tls = self._tls if listener.getsockname()[1] == self._secure_port else None
        self.servers.append(await asyncio.get_running_loop().create_server(connect, sock=listener, ssl=tls))
