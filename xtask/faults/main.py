"""Put a playbook engine through the things that go wrong for operators. Needs root.

Each drill gets a fresh host and an empty controller home, and is judged only on what can be observed.
"""

import argparse
import importlib
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from drills import DRILLS
from rig import HOSTS, Broken, Failed, Host, Rig, call
from soak import soak

for subject in ("connection", "in_process", "files", "odd_hosts", "intruders", "secrecy", "processes", "bad_input"):
    importlib.import_module(subject)


def perform(name: str, rig: Rig) -> tuple[bool, str]:
    started = time.monotonic()
    try:
        DRILLS[name](rig)
        passed, detail = True, DRILLS[name].__doc__
    except Failed as error:
        passed, detail = False, str(error)
    except (Broken, OSError) as error:
        passed, detail = False, f"the drill itself broke: {error}"
    finally:
        rig.close()
    return passed, f"{' '.join(str(detail).split()):.400} ({time.monotonic() - started:.0f} s)"


def perform_all(engine: list[str], names: list[str], work: Path, jobs: int) -> int:
    """Print a line for each drill, and return how many failed."""
    call(*HOSTS, "up", str(len(names) + 1), limit=900)
    bystander, *hosts = (Host(f"h{n + 1}") for n in range(len(names) + 1))
    rigs = [Rig(engine, work / host.name, host, bystander) for host in hosts]
    for name, rig in zip(names, rigs):
        rig.work.mkdir(mode=0o700, parents=True)
        (work / name).symlink_to(rig.host.name)  # the real name is short, as socket paths must be
    failures = 0
    with ThreadPoolExecutor(jobs) as pool:
        for name, (passed, detail) in zip(names, pool.map(perform, names, rigs)):
            print(f"{'pass' if passed else 'FAIL'} {name}: {detail}", flush=True)
            failures += not passed
    print(f"{len(names) - failures} passed, {failures} failed")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="cargo xtask faults",
        description=__doc__,
        epilog="drills:\n" + "\n".join(f"  {name:26}{run.__doc__}" for name, run in DRILLS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--engine", required=True, type=shlex.split, help="takes ansible-playbook's arguments")
    parser.add_argument("--jobs", type=int, default=4, help="drills at a time (default: 4)")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep playbooks and logs")
    parser.add_argument("--soak", type=int, nargs="+", metavar="SEED", help="run the soak instead, once for each seed")
    parser.add_argument("--hosts", type=int, default=50, help="how many hosts to soak (default: 50)")
    parser.add_argument("names", nargs="*", metavar="NAME", help="drills to run (default: all)")
    options = parser.parse_args()
    names = list(dict.fromkeys(options.names or DRILLS))
    if unknown := [name for name in names if name not in DRILLS]:
        parser.error(f"no such drill: {', '.join(unknown)}")

    with tempfile.TemporaryDirectory(prefix="faults-", ignore_cleanup_errors=True) as scratch:
        work = (options.keep or Path(scratch)).resolve()
        try:
            if options.soak:
                failures = sum(not soak(options.engine, seed, options.hosts, work / str(seed)) for seed in options.soak)
            else:
                failures = perform_all(options.engine, names, work, options.jobs)
        except Broken as error:
            parser.exit(2, f"faults: {error}\n")
        finally:
            call(*HOSTS, "down", limit=300)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
