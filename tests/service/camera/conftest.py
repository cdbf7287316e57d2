from .scripted import camera, ids, last_review, marks, recording, script, sheet, tell, upload

__all__ = ["camera", "ids", "last_review", "marks", "recording", "script", "sheet", "tell", "upload"]
