"""Following a link to a message, but only as far as the asker could."""

import re

import discord

from bot.errors import RefusalError
from bot.platforms.discord.request import Request

# One sentence for every cause, so that it does not tell which hidden messages exist.
_UNSEEN = "I can use a linked message only if both of us can see it."


async def linked_message(request: Request, link: re.Match[str]) -> discord.Message:
    client, channel_id = request.client, int(link["channel"])
    try:
        channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
        if isinstance(channel, discord.abc.Messageable) and await _can_read(request, channel):
            return await channel.fetch_message(int(link["message"]))
    except (discord.Forbidden, discord.NotFound, discord.ClientException):
        pass
    raise RefusalError(_UNSEEN)


async def _can_read(request: Request, channel: discord.abc.Messageable) -> bool:
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return isinstance(channel, discord.DMChannel) and channel.id == request.channel_id
    # Asked afresh: without the members intent, roles in the cache may be out of date.
    permissions = channel.permissions_for(await channel.guild.fetch_member(request.user.id))
    if not (permissions.view_channel and permissions.read_message_history):
        return False
    if isinstance(channel, discord.Thread) and channel.is_private() and not permissions.manage_threads:
        await channel.fetch_member(request.user.id)  # NotFound for those who are not in the thread
    return True
