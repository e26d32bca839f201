"""What people do with slash commands, menus, forms and buttons. Only what the bot has registered can be used."""

from tests.needs import until

_COMMAND, _COMPONENT, _AUTOCOMPLETE, _FORM = 2, 3, 4, 5
_SUBCOMMAND, _CHANNEL, _ATTACHMENT = 1, 7, 11


async def slash(fake, line, options=None, *, typing=False, **who):
    name, *subcommand = line.split()
    declared = fake.commands[name]
    if subcommand:
        declared = next(option for option in declared["options"] if option["name"] == subcommand[0])
    declared = {option["name"]: option for option in declared.get("options", [])}
    given, resolved = [], {"attachments": {}, "channels": {}}
    for key, value in (options or {}).items():
        kind = declared[key]["type"]
        assert not typing or declared[key]["autocomplete"]
        if kind == _ATTACHMENT:
            attachment = fake.attachment(value)
            value = attachment["id"]
            resolved["attachments"][value] = attachment
        elif kind == _CHANNEL:
            resolved["channels"][str(value)] = fake.world.channel(value) | {"permissions": "0"}
            value = str(value)
        given.append({"name": key, "type": kind, "value": value, "focused": typing})
    if subcommand:
        given = [{"name": subcommand[0], "type": _SUBCOMMAND, "options": given}]
    data = {"id": "1", "name": name, "type": 1, "options": given, "resolved": resolved}
    return await fake.interact(_AUTOCOMPLETE if typing else _COMMAND, data, **who)


async def slash_answer(fake, line, options=None, **who):
    return await (await slash(fake, line, options, **who)).answer()


async def completions(fake, line, options, **who):
    interaction = await slash(fake, line, options, typing=True, **who)
    return [choice["value"] for choice in (await until(lambda: interaction.response))["data"]["choices"]]


async def menu(fake, name, message, **who):
    """The message comes in full, even without the content intent."""
    data = {"id": "1", "name": name, "type": fake.commands[name]["type"], "target_id": message["id"]}
    return await fake.interact(_COMMAND, data | {"resolved": {"messages": {message["id"]: message}}}, **who)


async def fill_in(fake, interaction, text, **who):
    form = (await until(lambda: interaction.response))["data"]
    (label,) = form["components"]
    filled = {"type": label["type"], "component": label["component"] | {"value": text}}
    return await fake.interact(_FORM, {"custom_id": form["custom_id"], "components": [filled]}, **who)


async def press(fake, posted, label, **who):
    data = {"custom_id": posted.buttons[label], "component_type": 2}
    return await fake.interact(_COMPONENT, data, channel=int(posted.message["channel_id"]), pressed=posted, **who)
