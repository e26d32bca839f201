from bot.chat.message import Link, OnStream

EMOTES = "https://static-cdn.jtvnw.net/emoticons/v2"
CAT, DOG = "https://pictures.example/cat.png", "https://pictures.example/dog.png"


async def test_the_picture_is_a_link_an_emote_the_parents_link_an_avatar_or_the_stream(start_twitch, twitch):
    rig = await start_twitch()
    with_link = await twitch.chat.say(f"my cat ({CAT})", "viewer2")
    without = await twitch.chat.say("hello", "viewer3")
    for text, parent, picture in [
        (f"!look Kappa @viewer3 {DOG}", with_link, Link(DOG)),
        ("!look @viewer3 Kappa", with_link, Link(f"{EMOTES}/25/static/light/3.0")),
        ("!look PartyHat", None, Link(f"{EMOTES}/emotesv2_abc/animated/light/3.0")),
        ("!look", with_link, Link(CAT)),
        ("!look @VIEWER2", without, Link(f"{twitch.url}/avatars/viewer2.png")),
        ("!look", without, OnStream()),
        ("!look \U000e0000", None, OnStream()),
        ("!look \u034f", None, OnStream()),
    ]:
        await rig.ask(text, reply_to=parent)
        assert (rig.pictures[-1], rig.heard[-1].words) == (picture, ""), text


async def test_a_gif_and_a_name_in_another_script_are_found_by_their_fragments(start_twitch, twitch):
    rig = await start_twitch()
    mention = twitch.users["viewer2"].fields("user") | {"user_name": "視聴者"}
    for fragment, url in [
        ({"type": "gif", "text": "[cat GIF]", "gif": {"url": CAT}}, CAT),
        ({"type": "mention", "text": "@視聴者", "mention": mention}, f"{twitch.url}/avatars/viewer2.png"),
    ]:
        await rig.ask(message={"text": f"!look {fragment['text']}", "fragments": [fragment]})
        assert (rig.pictures[-1], rig.heard[-1].words) == (Link(url), "")


async def test_words_lose_the_hidden_tail_and_keep_names_unless_those_mean_a_picture(start_twitch):
    rig = await start_twitch()
    for text, words in [
        ("!ping taco \U000e0000", "taco"),
        ("!ping taco \u034f", "taco"),
        ("!ping  hot  dog", "hot dog"),
        ("!ping @streamer Kappa", "@streamer Kappa"),
        ("!look my cat Kappa", "my cat"),
    ]:
        await rig.ask(text)
        assert rig.heard[-1].words == words


async def test_a_name_before_a_command_counts_only_in_a_reply(start_twitch, twitch):
    rig = await start_twitch()
    await twitch.chat.say("@viewer2 !ping is how you do it")
    assert await rig.ask() == "Pong 1."


async def test_an_avatar_that_cannot_be_had_is_refused_without_the_name(start_twitch, twitch):
    rig = await start_twitch()
    assert await rig.ask("!look @nobody") == await rig.ask("!look @誰") == "I found nobody on Twitch with that name."
    twitch.failures["GET /helix/users"] = [500]
    assert await rig.ask("!look @streamer") == "Twitch did not give me that avatar. Please try again."
