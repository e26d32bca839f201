"""Checks that read a running bot's own status."""

from collections.abc import Mapping

from models.service import ModelStatus

from bot.checks.check import Check, State
from bot.platforms.platform import Platform, Status

CONNECT_MEND = "To use it, follow Set-up on the dashboard."
_PLATFORM_STATES: dict[str, State] = {"off": "off", "connecting": "waiting", "connected": "ok"}


def live_checks(platforms: Mapping[str, Platform], model: ModelStatus, overlays: int) -> list[Check]:
    connections = [_platform(name.capitalize(), platform.status) for name, platform in platforms.items()]
    return [_overlay(overlays), *connections, _model(model), _device(model)]


def _platform(name: str, status: Status) -> Check:
    state = "waiting" if status.code else _PLATFORM_STATES.get(status.state, "problem")
    detail = status.detail or f"{status.state.capitalize()}."
    return Check(name, state, detail, CONNECT_MEND if state == "off" else "", status.link, status.code)


def _overlay(overlays: int) -> Check:
    if not overlays:
        mend = "Add it to OBS as a browser source; Set-up on the dashboard shows how."
        return Check("Overlay", "waiting", "Not connected, so nothing reaches the stream.", mend)
    return Check("Overlay", "ok", "Connected." if overlays == 1 else f"{overlays} are connected.")


def _model(model: ModelStatus) -> Check:
    match model.state:
        case "failed":
            return Check("Model", "problem", model.detail, "The log in the home folder has more.")
        case "loading":
            return Check("Model", "waiting", model.detail or "Loading.")
        case "idle":
            return Check("Model", "ok", "Resting until it is needed.")
    return Check("Model", "ok", f"Ready on {model.device}." + (f" Jobs waiting: {model.queue}." if model.queue else ""))


def _device(model: ModelStatus) -> Check:
    if model.state in ("loading", "failed"):
        return Check("Device", "waiting", "Known once the model has loaded.")
    return Check("Device", "ok", f"The model runs on {model.device}.")
