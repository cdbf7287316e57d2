"""The memory that a measurement takes."""

import sys
from pathlib import Path


def memory(*, peak: bool) -> str:
    """This process's. Outside Linux only the peak is known."""
    if sys.platform == "linux":
        kilobytes = Path("/proc/self/status").read_text().split("VmHWM:" if peak else "VmRSS:")[1].split()[0]
        return f"{int(kilobytes) * 1024 / 1e6:.0f} MB {'at the peak' if peak else 'resident'}"
    if sys.platform == "win32":
        return "not measured"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.0f} MB at the peak"
