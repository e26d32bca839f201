from bot.chat.command import command
from bot.chat.context import Context
from bot.chat.message import Reply
from bot.errors import RefusalError
from bot.stage.act import Act
from models.label import Label


@command(words="[WORDS]", cooldown=30)
async def clipart(context: Context) -> Reply:
    """Show clip art of your words, or a surprise if you give none."""
    art, message = context.services.art, context.message
    if not (pieces := await art.find(context.words)):
        raise RefusalError("I have no picture of that. Try other words.")
    piece = art.rotation.next_of(pieces)
    picture = await art.draw(piece)
    act = Act(message, picture, piece.title, piece.credit)
    outcome = context.services.stage.submit(act) if message.place.on_stream else None
    await art.rotation.save()
    return Reply(
        f"Here you go: {piece.title} ({piece.credit}).",
        labels=(Label(piece.title, 1.0),),
        style=piece.style,
        picture=picture,
        alt_text=piece.title,
        credit=piece.credit,
        outcome=outcome,
    )
