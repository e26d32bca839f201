import os
import stat

import pytest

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
