"""The shapes that all parts of the stand-in share."""

import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeAlias

from aiohttp import web

Json: TypeAlias = dict[str, Any]


class RejectedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message

    def response(self) -> web.Response:
        body = json.dumps({"status": self.status, "message": self.message})
        return web.json_response(text=body, status=self.status)


@dataclass(frozen=True)
class User:
    id: str
    login: str

    @property
    def name(self) -> str:
        return self.login.capitalize()

    def fields(self, prefix: str) -> Json:
        return {f"{prefix}_id": self.id, f"{prefix}_login": self.login, f"{prefix}_name": self.name}


class Users(dict[str, User]):
    """By login. Naming a user makes one."""

    def __missing__(self, login: str) -> User:
        self[login] = User(str(70001 + len(self)), login)
        return self[login]


def new_id() -> str:
    return str(uuid.uuid4())


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")
