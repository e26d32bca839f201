from tests.needs import until


async def test_a_line_from_twitch_puts_a_taco_on_the_overlay_and_its_deletion_takes_it_off(
    twitch, start_bot, open_page
):
    bot = await start_bot(twitch.config + "[overlay]\nseconds = 60\n", twitch.saved_login())
    overlay = await open_page(f"{bot.url}/overlay")
    await until(lambda: bot.services.stage.overlays and bot.platforms["twitch"].status.state == "connected")

    line = await twitch.chat.say("!clipart taco \u034f")
    picture = overlay.locator("figure img")
    await picture.wait_for(state="visible")
    assert await picture.evaluate("image => Math.max(image.naturalWidth, image.naturalHeight)") == 800
    caption = (await overlay.locator("figure").text_content()).lower()
    assert "taco" in caption
    assert "viewer1" in caption
    (reply,) = await until(lambda: twitch.chat.replies_to(line))
    assert "taco" in reply.lower()

    await twitch.chat.delete(line)
    await picture.wait_for(state="detached")
