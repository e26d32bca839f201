import logging
import os
import stat
import sys
import threading
from types import SimpleNamespace

import pytest

from bot.logs import logging_to
from bot.storage.home import SECRETS_FILE, HomeInUseError, open_home
from bot.storage.secrets import Secrets


def test_one_bot_owns_a_home_at_a_time(tmp_path):
    with open_home(tmp_path), pytest.raises(HomeInUseError, match="already running"), open_home(tmp_path):
        pass
    with open_home(tmp_path) as home:
        assert home.path == tmp_path


def test_secrets_are_trimmed_kept_and_private(home, monkeypatch):
    home.secrets.set(discord_token="  pasted-with-spaces\n")
    token = home.secrets.api_token()
    again = Secrets(home.path / SECRETS_FILE)
    assert (again.get("discord_token"), again.api_token()) == ("pasted-with-spaces", token)
    assert os.name == "nt" or stat.S_IMODE((home.path / SECRETS_FILE).stat().st_mode) == 0o600
    monkeypatch.setenv("CLIPARTBOT_DISCORD_TOKEN", " from-outside ")
    assert again.get("discord_token") == "from-outside"


def test_a_full_disk_leaves_the_saved_secrets_whole(home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    home.secrets.set(discord_token="the-first")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        home.secrets.set(discord_token="the-second")
    assert Secrets(home.path / SECRETS_FILE).get("discord_token") == "the-first"
    assert not list(home.path.glob(".*"))


def test_no_secret_and_no_forged_line_reaches_the_log(home, monkeypatch, capsys):
    monkeypatch.setenv("CLIPARTBOT_API_TOKEN", "hush-given")
    home.secrets.set(discord_token="hush-retired")
    home.secrets.set(discord_token="hush-saved")
    with logging_to(home, debug=True):
        try:
            raise ValueError("hush-given hush-retired hush-saved /token?refresh_token=hush-unknown&a=1")
        except ValueError:
            logging.getLogger("library").exception("%s", {"access_token": "hush-fresh-one"})
        logging.getLogger("bot").info("from %s", "viewer1\x1b[2J\nforged")
    for text in ((home.path / "bot.log").read_text(), capsys.readouterr().err):
        assert "ValueError" in text
        assert "hush" not in text
        assert "viewer1?[2J\n    forged" in text


def test_a_console_that_takes_no_output_holds_nothing_up(home, monkeypatch):
    released, printed = threading.Event(), []
    console = SimpleNamespace(write=lambda text: printed.append((released.wait(5), text)))
    monkeypatch.setattr(sys, "stderr", console)
    with logging_to(home, debug=False):
        logging.getLogger("bot").info("a taco")
        released.set()
    assert [(in_time, text.split("  ")[1]) for in_time, text in printed] == [(True, "a taco\n")]
