import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import websocket
from apps import PAGE, workspace_in
from clients import Kernel, launch, open_websocket
from harness import PROGRAM


def test_a_cell_writes_to_a_volume_and_the_file_outlives_a_stop(server):
    server.ok("volume", "create", "results", "--project", "thesis", "--size", "1Gi")
    number, browser = launch(server)
    page = browser.get("/lab", PAGE)
    assert page.status == 200 and "<title>JupyterLab</title>" in page.text
    assert browser.get(re.search(r'src="(/static/lab/main\.[^"]+)"', page.text)[1]).status == 200

    kernel = Kernel(browser)
    cell = "answer = 6 * 7; print(open('/volumes/results/answer.txt', 'w').write(str(answer)))"
    assert kernel.run(cell) == "2\n"
    assert kernel.run("import os; open(os.path.expanduser('~/notes.txt'), 'w').close()") == ""
    assert kernel.run("print(os.getuid() > 0, os.environ['TENURE_CARDS'])") == "True 0\n"
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        open_websocket(browser, f"{kernel.path}/channels", origin=server.url)

    server.ok("workspace", "stop", number)
    workspace_in(server, number, "stopped")
    assert browser.get("/lab", PAGE).status == 503
    server.ok("workspace", "start", number)
    workspace_in(server, number, "ready")

    assert browser.get("/files/tenure/work/volumes/results/answer.txt").text == "42"
    kernel = Kernel(browser)
    assert kernel.run("print(open('/volumes/results/answer.txt').read())") == "42\n"
    assert kernel.run("import os; print('notes.txt' in os.listdir(os.environ['HOME']))") == "True\n"
    assert kernel.run("answer") == "NameError"


def test_a_terminal_works_and_a_kernel_outlives_the_server(server):
    _, browser = launch(server)
    name = browser.post("/api/terminals", {}).json["name"]
    terminal = open_websocket(browser, f"/terminals/websocket/{name}")
    terminal.send(json.dumps(["stdin", "echo $((6 * 7))-done\r"]))
    screen = ""
    while "42-done" not in screen:
        screen += str(json.loads(terminal.recv())[1])

    kernel = Kernel(browser)
    assert kernel.run("kept = 'in memory'") == ""
    server.stop()
    server.start()
    kernel.wire = open_websocket(browser, f"{kernel.path}/channels")
    assert kernel.run("print(kept)") == "in memory\n"


def test_it_is_not_idle_while_a_cell_runs_even_with_the_browser_closed(server):
    number, browser = launch(server)
    kernel = Kernel(browser)
    assert any("text" in said for said in kernel.start("print(); import time; time.sleep(600)"))
    kernel.wire.close()
    unused, _ = launch(server)
    server.apply("plans: [{name: brief, idle_limit: 4s}]\nprojects: [{name: thesis, plan: brief}]")

    assert "because it was idle" in workspace_in(server, unused, "stopped")["message"]
    assert server.json("workspace", "show", number)["state"] == "ready"
    assert browser.post(f"{kernel.path}/interrupt").status == 204
    assert "because it was idle" in workspace_in(server, number, "stopped")["message"]


@pytest.fixture
def account():
    """A home, and a `tenure` in whose view alone the machine has the account `student`."""
    if os.getuid() != 0:
        pytest.skip("only root can run work as another account")
    with tempfile.TemporaryDirectory(dir=Path(os.environ["TENURE_PROGRAMS"]).parent) as name:
        folder = Path(name)
        folder.chmod(0o755)
        home, passwd, program = folder / "home", folder / "passwd", folder / "tenure"
        home.mkdir()
        shutil.chown(home, 54321, 54321)
        entry = f"student:x:54321:54321::{home}:/bin/bash\n"
        passwd.write_text(Path("/etc/passwd").read_text() + entry)
        script = f'mount --bind {passwd} /etc/passwd && exec "$0" "$@"'
        program.write_text(f"#!/bin/sh\nexec unshare --mount sh -c '{script}' {PROGRAM} \"$@\"\n")
        program.chmod(0o755)
        yield home, program


def test_a_linked_accounts_conda_environments_are_kernels(account, serve):
    home, program = account
    server = serve(program=program)
    server.ok("user", "set", "ada", "--unix-account", "student")
    _, browser = launch(server)

    # Made while the workspace runs, of packages that JupyterLab brought: there is no network here.
    prefix = home / "miniforge3/envs/vision"
    source = ["--offline", "--override-channels", "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", "-qy", "-p", prefix, *source, "ipykernel"], check=True)
    (prefix / "etc/conda/activate.d").mkdir(parents=True, exist_ok=True)
    (prefix / "etc/conda/activate.d/data.sh").write_text("export DATA=imagenet\n")

    offered = browser.get("/api/kernelspecs").json["kernelspecs"]
    names = {one["spec"]["display_name"]: name for name, one in offered.items()}
    kernel = Kernel(browser, names["Python (vision)"])
    cell = "import os, sys; print(sys.prefix, os.getuid(), os.environ['DATA'])"
    assert kernel.run(cell) == f"{prefix} 54321 imagenet\n"
