"""One timed comparison by Docxodus's native build, which python-redlines runs as a process."""

import resource
import sys
import time
from pathlib import Path

from python_redlines import DocxodusEngine

before, after, out = sys.argv[1:]
engine = DocxodusEngine(str(Path(__file__).with_name("engine")))
began = time.perf_counter()
Path(out).write_bytes(engine.run_redline("Docket", before, after)[0])
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
