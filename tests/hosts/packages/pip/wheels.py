"""Writes a few empty wheels to /srv/wheels, and has pip look only there."""

from pathlib import Path
from zipfile import ZipFile

Path("/srv/wheels").mkdir()
for name, version in [("fruit", "1.0"), ("fruit", "2.0"), ("garnish", "1.0")]:
    with ZipFile(f"/srv/wheels/{name}-{version}-py3-none-any.whl", "w") as wheel:
        folder = f"{name}-{version}.dist-info"
        wheel.writestr(f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{folder}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{folder}/RECORD", "")
Path("/etc/pip.conf").write_text("[global]\nno-index = true\nfind-links = /srv/wheels\n")
Path("/srv/requirements.txt").write_text("garnish\n")
