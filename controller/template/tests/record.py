"""Records what ansible-core gives for each case in cases/*.txt. Run it with a Python that has the `ansible` package."""

import json
import os
from pathlib import Path

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template

HERE = Path(__file__).resolve().parent
ARROW = " ==> "


def outcome(case: str) -> str:
    loader = DataLoader()
    project = str(HERE / "project")
    loader.set_basedir(project)
    variables = loader.load_from_file("variables.yml", trusted_as_template=True)
    templar = Templar(loader, {**variables, "playbook_dir": project, "ansible_search_path": [project]})
    text = case.replace("⏎", "\n").replace("␍", "\r")
    try:
        if text.startswith("when: "):
            result = templar.evaluate_conditional(trust_as_template(text.removeprefix("when: ")))
        else:
            result = templar.template(trust_as_template(text))
    except Exception as error:
        return "undefined" if "Undefined" in type(error).__name__ else "error"
    return json.dumps(result, ensure_ascii=False, default=lambda date: date.isoformat()).replace(project, "PROJECT")


def main() -> None:
    os.chdir(HERE.parent)
    init_plugin_loader()
    for path in sorted(HERE.glob("cases/*.txt")):
        cases = [line.split(ARROW)[0] for line in path.read_text().splitlines()]
        lines = [case + ARROW + outcome(case) if case and not case.startswith("# ") else case for case in cases]
        path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
