"""The page's routes for backing up and restoring."""

from contextlib import nullcontext

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from blitzcam.service.routes.dependencies import TheDatabase
from blitzcam.service.routes.schemas import Name
from blitzcam.service.routes.transfers import received_file, zip_download
from blitzcam.service.storage.backup.contents import BackupError
from blitzcam.service.storage.backup.restoring import Restored, restore_backup
from blitzcam.service.storage.backup.saving import write_backup
from blitzcam.service.storage.database import now

router = APIRouter()


@router.get("/backup", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def download_backup(database: TheDatabase) -> Response:
    try:
        return zip_download(f"blitzcam-{now()[:10]}.zip", lambda file: write_backup(database, file))
    except BackupError as error:
        raise BackupError.about("The backup can't be written: {cause}.", error) from error


@router.post("/backup")
async def upload_backup(request: Request, database: TheDatabase, name: Name = "The file") -> Restored:
    """The body is the file. `name` is used only to say what was refused."""
    async with received_file(request) as file:
        return await run_in_threadpool(restore_backup, file, name, lambda: nullcontext(database))
