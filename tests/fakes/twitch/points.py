"""Rewards and redemptions, which only their own app may settle, and only once."""

from aiohttp import web

from tests.fakes.twitch.chat import Chat, Line
from tests.fakes.twitch.eventsub import REDEMPTION, EventSub
from tests.fakes.twitch.oauth import OAuth
from tests.fakes.twitch.wire import Json, RejectedError, Users, new_id, now

_PAGE = 2  # small, so that a few redemptions need paging
_NEW_REWARD: Json = {
    "prompt": "",
    "image": None,
    "default_image": {},
    "background_color": "#00E5CB",
    "is_user_input_required": False,
    "is_paused": False,
    "is_in_stock": True,
    "redemptions_redeemed_current_stream": None,
    "cooldown_expires_at": None,
    "global_cooldown_setting": {"is_enabled": False, "global_cooldown_seconds": 0},
    "max_per_stream_setting": {"is_enabled": False, "max_per_stream": 0},
    "max_per_user_per_stream_setting": {"is_enabled": False, "max_per_user_per_stream": 0},
}


class Points:
    def __init__(self, users: Users, oauth: OAuth, eventsub: EventSub, chat: Chat) -> None:
        self._users, self._oauth, self._eventsub, self._chat = users, oauth, eventsub, chat
        self.affiliate = True
        self.rewards: dict[str, Json] = {}
        self.foreign: set[str] = set()  # rewards that another app, or the streamer, made
        self.redemptions: dict[str, Json] = {}
        self.lines: dict[str, Line] = {}  # the chat line of each redemption that has text

    def routes(self) -> list[web.RouteDef]:
        path = "/helix/channel_points/custom_rewards"
        return [
            web.get(path, self._list_rewards),
            web.post(path, self._create),
            web.patch(path, self._update),
            web.get(f"{path}/redemptions", self._list_redemptions),
            web.patch(f"{path}/redemptions", self._settle),
        ]

    def add_reward(self, fields: Json) -> Json:
        reward = _NEW_REWARD | self._chat.channel.fields("broadcaster") | {"id": new_id()} | fields
        self.rewards[reward["id"]] = reward
        return reward

    async def redeem(self, reward: Json, text: str = "", by: str = "viewer1", times: int = 1) -> Json:
        """Spend points. The event is sent `times` times, and the result's "status" follows what the bot does."""
        event = {
            "id": new_id(),
            **self._users[by].fields("user"),
            **self._chat.channel.fields("broadcaster_user"),
            "user_input": text,
            "redeemed_at": now(),
            "reward": {key: reward[key] for key in ("id", "title", "cost", "prompt")},
        }
        redemption = event | self._chat.channel.fields("broadcaster") | {"status": "UNFULFILLED"}
        self.redemptions[redemption["id"]] = redemption
        if text:
            self.lines[redemption["id"]] = await self._chat.say(text, by, channel_points_custom_reward_id=reward["id"])
        for _ in range(times):
            await self._eventsub.notify(REDEMPTION, event | {"status": "unfulfilled"})
        return redemption

    def _check(self, request: web.Request, reward_id: str | None = None) -> None:
        user = self._oauth.grant_of(request, "channel:manage:redemptions").user
        if request.query["broadcaster_id"] != user.id:
            raise RejectedError(401, "The ID in broadcaster_id must match the user ID found in the request's token.")
        if not self.affiliate:
            raise RejectedError(403, "channel points are not available for the broadcaster")
        if reward_id in self.foreign:
            raise RejectedError(403, "The custom reward was created by a different client_id")
        if reward_id and reward_id not in self.rewards:
            raise RejectedError(404, "The custom reward was not found")

    async def _list_rewards(self, request: web.Request) -> web.Response:
        self._check(request)
        hidden = self.foreign if request.query["only_manageable_rewards"].lower() == "true" else set()
        return web.json_response({"data": [reward for key, reward in self.rewards.items() if key not in hidden]})

    async def _create(self, request: web.Request) -> web.Response:
        self._check(request)
        body = await request.json()
        if len(body["title"]) > 45 or any(reward["title"] == body["title"] for reward in self.rewards.values()):
            raise RejectedError(400, "CREATE_CUSTOM_REWARD_DUPLICATE_REWARD")
        return web.json_response({"data": [self.add_reward(body)]})

    async def _update(self, request: web.Request) -> web.Response:
        self._check(request, request.query["id"])
        reward = self.rewards[request.query["id"]]
        reward.update(await request.json())
        return web.json_response({"data": [reward]})

    async def _list_redemptions(self, request: web.Request) -> web.Response:
        self._check(request, request.query["reward_id"])
        wanted = (request.query["reward_id"], request.query["status"])
        found = [item for item in self.redemptions.values() if (item["reward"]["id"], item["status"]) == wanted]
        end = int(request.query.get("after", 0)) + _PAGE
        pagination = {"cursor": str(end)} if end < len(found) else {}
        return web.json_response({"data": found[end - _PAGE : end], "pagination": pagination})

    async def _settle(self, request: web.Request) -> web.Response:
        self._check(request, request.query["reward_id"])
        redemption = self.redemptions.get(request.query["id"])
        if redemption is None or redemption["status"] != "UNFULFILLED":
            raise RejectedError(404, "The redemption was not found or is not unfulfilled")
        redemption.update(await request.json())
        return web.json_response({"data": [redemption]})
