"""The real server, on loopback."""

import ctypes
import re
import runpy
import signal
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.resources import files
from ipaddress import ip_address
from itertools import islice
from threading import Event
from unittest.mock import Mock

import httpx
import pytest
from cryptography import x509

from blitzcam.cli.main import main
from blitzcam.service import closing, server
from blitzcam.service.benchmark.load import under_load
from blitzcam.service.benchmark.running import running_service
from blitzcam.service.network import addresses
from blitzcam.service.network.certificate import kept_certificate
from blitzcam.service.storage import ownership


def test_every_acknowledged_round_survives_kill_9(home):
    client = httpx.Client(trust_env=False, timeout=60)
    with running_service(home) as service, ThreadPoolExecutor(8) as senders, client:
        game = service.call("POST", "/api/games", {"players": [{"name": "A"}, {"name": "B"}], "target": 10_000})

        path = f"/api/games/{game['id']}"

        def send(number):
            """The scores spell out the number, and so tell the rounds apart."""
            centres = zip("AB", divmod(number, 20), strict=True)
            scores = [{"name": name, "centre": centre, "blitz_left": 0} for name, centre in centres]
            client.post(
                f"{path}/rounds", json={"scores": scores}, headers={"Idempotency-Key": str(number)}
            ).raise_for_status()
            return number

        def kept():
            rounds = client.get(path).json()["rounds"]
            return sorted(20 * a["centre"] + b["centre"] for a, b in (saved["scores"] for saved in rounds))

        client.base_url = service.url
        rounds = [senders.submit(send, number) for number in range(60)]
        list(islice(as_completed(rounds), 30))
        service.process.kill()
        acknowledged = {each.result() for each in rounds if not each.exception()}
        with running_service(home) as restarted:
            client.base_url = restarted.url
            assert len(acknowledged) >= 30
            assert acknowledged <= set(kept())
            # A round that was stored but not acknowledged is sent again, as a client would.
            list(senders.map(send, set(range(60)) - acknowledged))
            assert kept() == list(range(60))


def test_no_round_is_lost_among_real_uploads_and_a_huge_body_is_refused(home):
    with running_service(home) as service:
        load = under_load(service, (files("blitzcam") / "sample" / "blitz.jpg").read_bytes(), uploads=3, rounds=40)
        # A client that sends it all before it listens still gets the answer.
        too_large = httpx.post(
            f"{service.url}/api/games",
            content=bytes(30_000_000),
            headers={"Connection": "close"},
            trust_env=False,
            timeout=60,
        )
    assert too_large.status_code == 413
    assert (load.photos_read, load.rounds_kept) == (3, 40)


def test_the_command_serves_https_and_stops_quietly_at_ctrl_c(home):
    command = [sys.executable, "-m", "blitzcam", "serve", "--port", "0", "--https", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"https://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            trust = ssl.create_default_context(cafile=home / "https.pem")
            assert "blitzcam" in httpx.get(url, verify=trust, trust_env=False, timeout=60).text
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
        finally:
            process.kill()


def test_a_second_start_opens_the_running_page_and_leaves_its_folder_alone(home, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(server.webbrowser, "open", opened.append)
    monkeypatch.setattr(server, "Database", lambda folder: pytest.fail("it opened the owner's games"))
    with running_service(home) as first:
        assert main(["serve", "--port", "0"]) == 0
    assert opened == [f"{first.url}/"]
    assert capsys.readouterr().out.startswith(f"blitzcam is already running at {first.url}/\nIt keeps its own options")
    # It was killed, and left its address behind.
    with ownership.owning(home):
        assert not (home / ownership.URL_NAME).exists()


def test_a_start_waits_for_an_owner_that_is_stopping_but_not_for_ever(home, monkeypatch):
    def start():
        with ownership.owning(home):
            return "owned"

    with ThreadPoolExecutor(1) as second:
        with ownership.owning(home):
            with monkeypatch.context() as hasty:
                hasty.setattr(ownership, "PATIENCE_S", 0.1)
                assert "Close its window" in str(second.submit(start).exception())
            waiting = second.submit(start)
        assert waiting.result() == "owned"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_closing_the_terminal_deletes_the_film_of_a_finished_game(home, request):
    # Under `nohup` the service would inherit that the signal is ignored.
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, usual))
    with running_service(home) as service:
        game = service.call("POST", "/api/games", {"players": [{"name": "A"}, {"name": "B"}], "target": 5})["id"]
        scores = [{"name": name, "centre": centre, "blitz_left": 0} for name, centre in (("A", 9), ("B", 1))]
        assert service.call("POST", f"/api/games/{game}/rounds", {"scores": scores})["winner"] == "A"
        (film := home / "films" / game / "film").mkdir(parents=True)
        service.process.send_signal(signal.SIGHUP)
        assert service.process.wait(60) == 0
    assert not film.parent.exists()


def test_on_windows_the_close_event_waits_for_the_end_and_ctrl_c_is_passed_on(monkeypatch):
    kernel32, stopping = Mock(), Event()
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        on_closed_window = runpy.run_path(closing.__file__)["on_closed_window"]
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    monkeypatch.setattr(ctypes, "windll", Mock(kernel32=kernel32), raising=False)
    with ThreadPoolExecutor(1) as console, on_closed_window(stopping.set):
        handler = kernel32.SetConsoleCtrlHandler.call_args.args[0]
        assert (handler(0), stopping.is_set()) == (False, False)
        closed = console.submit(handler, 2)
        assert (stopping.wait(60), closed.done()) == (True, False)
    assert closed.result()


def test_a_taken_port_is_named_unless_the_choice_was_ours():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(addresses.ServeError, match=f"Port {port} is taken"):
            server.serve(port, lan=False, https=False, open_browser=False)
        with addresses.listen_from(port, lan=False) as listener:
            assert listener.getsockname()[0] == "127.0.0.1"
            assert listener.getsockname()[1] > port


def test_the_certificate_suits_phones_and_is_kept_until_the_address_changes(home):
    pem = kept_certificate(home, ["localhost", "192.0.2.1"]).read_bytes()
    certificate = x509.load_pem_x509_certificate(pem)
    extension = certificate.extensions.get_extension_for_class
    assert extension(x509.SubjectAlternativeName).value.get_values_for_type(x509.IPAddress) == [ip_address("192.0.2.1")]
    assert list(extension(x509.ExtendedKeyUsage).value) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert (certificate.not_valid_after_utc - certificate.not_valid_before_utc).days <= 825
    assert kept_certificate(home, ["localhost"]).read_bytes() == pem
    assert kept_certificate(home, ["localhost", "192.0.2.9"]).read_bytes() != pem
