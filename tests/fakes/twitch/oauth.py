"""The device login, and tokens that expire and refresh only once."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from aiohttp import web

from tests.fakes.twitch.wire import Json, RejectedError, User

CLIENT_ID = "fakeclientid"


@dataclass(frozen=True)
class Grant:
    user: User
    scopes: tuple[str, ...]


@dataclass
class Device:
    scopes: tuple[str, ...]
    user_code: str
    user: User | None = None
    declined: bool = False


class OAuth:
    def __init__(self) -> None:
        self.access: dict[str, Grant] = {}
        self.refresh: dict[str, Grant] = {}
        self.devices: dict[str, Device] = {}
        self.secrets: list[str] = []  # every token and device code ever given out
        self.refreshes = self.refused_refreshes = self.validations = 0
        self.code_seconds: float = 1800

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/oauth2/device", self._device),
            web.post("/oauth2/token", self._token),
            web.get("/oauth2/validate", self._validate),
        ]

    def issue(self, user: User, scopes: Iterable[str]) -> Json:
        access, refresh, grant = self._secret(), self._secret(), Grant(user, tuple(scopes))
        self.access[access] = self.refresh[refresh] = grant
        tokens = {"access_token": access, "refresh_token": refresh}
        return {**tokens, "expires_in": 14400, "scope": grant.scopes, "token_type": "bearer"}

    def device(self, user_code: str) -> Device:
        return next(device for device in self.devices.values() if device.user_code == user_code)

    def expire_tokens(self) -> None:
        self.access.clear()

    def grant_of(self, request: web.Request, scope: str | None = None) -> Grant:
        grant = self.access.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if grant is None:
            raise RejectedError(401, "Invalid OAuth token")
        if request.headers.get("Client-ID") != CLIENT_ID:
            raise RejectedError(401, "Client ID and OAuth token do not match")
        if scope and scope not in grant.scopes:
            raise RejectedError(401, f"Missing scope: {scope}")
        return grant

    def _secret(self) -> str:
        self.secrets.append(secrets.token_hex(15))
        return self.secrets[-1]

    async def _device(self, request: web.Request) -> web.Response:
        _check_client(request)
        code, user_code = self._secret(), secrets.token_hex(4).upper()
        self.devices[code] = Device(tuple(request.query["scopes"].split()), user_code)
        link = f"http://{request.host}/activate?public=true&device-code={user_code}"
        offer = {"device_code": code, "user_code": user_code, "verification_uri": link}
        return web.json_response({**offer, "expires_in": self.code_seconds, "interval": 0.02})

    async def _token(self, request: web.Request) -> web.Response:
        _check_client(request)
        if request.query["grant_type"] == "refresh_token":
            grant = self.refresh.pop(request.query["refresh_token"], None)
            if grant is None:
                self.refused_refreshes += 1
                raise RejectedError(400, "Invalid refresh token")
            self.refreshes += 1
            return web.json_response(self.issue(grant.user, grant.scopes))
        device = self.devices.get(request.query["device_code"])
        if device is None:
            raise RejectedError(400, "invalid device code")
        if device.user is None:
            raise RejectedError(400, "authorization_declined" if device.declined else "authorization_pending")
        del self.devices[request.query["device_code"]]
        return web.json_response(self.issue(device.user, device.scopes))

    async def _validate(self, request: web.Request) -> web.Response:
        self.validations += 1
        grant = self.access.get(request.headers["Authorization"].removeprefix("OAuth "))
        if grant is None:
            raise RejectedError(401, "invalid access token")
        identity = {"client_id": CLIENT_ID, "login": grant.user.login, "user_id": grant.user.id}
        return web.json_response({**identity, "scopes": grant.scopes, "expires_in": 14000})


def _check_client(request: web.Request) -> None:
    if request.query["client_id"] != CLIENT_ID:
        raise RejectedError(400, "invalid client")
