import re
import socket

import pytest
import typer
from typer.testing import CliRunner

from keepword.commands import demo, serve
from keepword.core.errors import InputError


def run(command, *arguments, **env):
    app = typer.Typer()
    command.register(app)
    return CliRunner().invoke(app, arguments, env={"COLUMNS": "200"} | env, catch_exceptions=False)


def test_the_demo_repairs_a_contradiction_and_lets_a_change_through():
    output = run(demo).output
    assert "scripted" in output
    assert re.findall(r"^Keepword +(\w+)", output, re.MULTILINE) == ["pass"] * 5 + ["repaired"]
    assert "a legitimate change" in output
    assert re.search(r"^Assistant +You have 30 days", output, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "give --upstream"),
        (["--upstream=localhost/v1"], "--upstream must start with http"),
        (["--upstream=http://localhost/v1", "--port=4101"], "must differ"),
        (["--upstream=http://localhost/v1/chat/completions"], "leave off the endpoint"),
        (["--upstream=http://localhost/v1", "--anthropic-upstream-key=k"], "needs --anthropic-upstream"),
    ],
)
def test_a_bad_flag_says_how_to_fix_it(arguments, advice):
    with pytest.raises(InputError, match=advice):
        run(serve, *arguments)


def test_flags_are_also_variables():
    with pytest.raises(InputError, match="add --client-key"):
        run(serve, KEEPWORD_UPSTREAM="http://localhost/v1", KEEPWORD_UPSTREAM_KEY="k", KEEPWORD_HOST="0.0.0.0")


def test_a_port_in_use_is_named(start_proxy):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match=r"in use.*--port"):
        start_proxy(port=taken.getsockname()[1])
