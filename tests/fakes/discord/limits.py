"""Discord's limits on the shape of messages and commands. Each function names those that are broken."""

import re


def broken_in_message(body, files):
    embeds = body.get("embeds") or []
    buttons = [button for row in body.get("components") or [] for button in row["components"]]
    shown = [embed["image"]["url"].removeprefix("attachment://") for embed in embeds if "image" in embed]
    rules = {
        "an empty message": body.get("content") or embeds or files,
        "content over 2,000": len(body.get("content") or "") <= 2000,
        "description over 4,096": all(len(embed.get("description", "")) <= 4096 for embed in embeds),
        "footer over 2,048": all(len(embed.get("footer", {}).get("text", "")) <= 2048 for embed in embeds),
        "alt text over 1,024": all(len(file.get("description", "")) <= 1024 for file in body.get("attachments", [])),
        "custom_id over 100": all(len(button["custom_id"]) <= 100 for button in buttons),
        "an embed's picture is not attached": all(name in files for name in shown),
        # Discord would take this one, and ping.
        "mentions are allowed": body.get("allowed_mentions") == {"parse": []},
    }
    return [rule for rule, kept in rules.items() if not kept]


def broken_in_commands(commands):
    slashes = [command for command in commands if command["type"] == 1]
    described = [part for command in slashes for part in _parts(command)]
    rules = {
        "over 100 slash commands": len(slashes) <= 100,
        "over 15 menu entries": len(commands) - len(slashes) <= 15,
        "a bad name": all(re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"]) for part in described),
        "a bad description": all(1 <= len(part["description"]) <= 100 for part in described),
    }
    return [rule for rule, kept in rules.items() if not kept]


def broken_in_choices(choices):
    fits = len(choices) <= 25 and all(1 <= len(choice["name"]) <= 100 for choice in choices)
    return [] if fits else ["too many choices, or too long ones"]


def _parts(command):
    yield command
    for option in command.get("options", []):
        yield from _parts(option)
