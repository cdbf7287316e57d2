import io
from zipfile import ZipFile

from .steps import expect


def test_the_folder_that_safari_unpacks_is_restored_and_no_other_is_sent(site, game_url, open_phone, tmp_path):
    def play(centre):
        scores = [{"name": name, "centre": centre, "blitz_left": 0} for name in ("Anna", "Ben")]
        return site.post(f"/api/games/{game}/rounds", json={"scores": scores}).json()

    def choose(folder):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Restore from a folder").click()
        chooser.value.set_files(folder)

    game = game_url.rpartition("/")[2]
    early = site.get("/internal/backup").content
    play(1)
    ZipFile(io.BytesIO(site.get("/internal/backup").content)).extractall(tmp_path / "Downloads" / "spill æ")
    site.delete(f"/internal/games/{game}")
    site.post("/internal/backup", content=early)
    play(2)
    (tmp_path / "Taxes").mkdir()
    for other in "Taxes/return.pdf", "Downloads/holiday.jpg", "Downloads/spill æ/.DS_Store":
        (tmp_path / other).write_bytes(b"private")

    page = open_phone(str(site.base_url))
    page.get_by_role("button", name="Back up or restore").click()
    choose(tmp_path / "Taxes")
    expect(page.get_by_role("dialog")).to_contain_text("Taxes is not a blitzcam backup. Nothing was changed.")
    choose(tmp_path / "Downloads")
    expect(page.get_by_role("dialog")).to_contain_text("differs from the one here, so both are kept")
    assert sorted(each["players"][0]["total"] for each in site.get("/internal/games").json()) == [1, 2]
