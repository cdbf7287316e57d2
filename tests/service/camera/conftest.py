from .scripted import camera, ids, recording, script, sheet, upload

__all__ = ["camera", "ids", "recording", "script", "sheet", "upload"]
