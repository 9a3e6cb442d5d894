"""Print what AWX would show of a job, from the artifacts folder that is named, with each task's hosts in order."""

import itertools
import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
events = sorted((json.loads(path.read_text()) for path in folder.glob("job_events/*.json")), key=lambda event: event["counter"])
events = [event for event in events if event["event"].startswith(("playbook_", "runner_"))]
kinds = {event["uuid"]: event["event"] for event in events}
for _, group in itertools.groupby(events, lambda event: event["event"].startswith("runner_")):
    for event in sorted(group, key=lambda event: event["event_data"].get("host", "")):
        data = event["event_data"]
        fields = ["host", "play", "task", "task_action", "role", "ignore_errors"]
        if event["event"] == "playbook_on_stats":
            fields = ["ok", "changed", "failures", "dark", "skipped", "ignored", "rescued", "processed", "artifact_data"]
        shown = {key: data[key] for key in fields if data.get(key)}
        shown.update({key: data["res"][key] for key in ("changed", "rc", "stdout", "item") if key in data.get("res", {})})
        print(event["event"], "under", kinds.get(event.get("parent_uuid")), json.dumps(shown, sort_keys=True))
print((folder / "status").read_text(), (folder / "rc").read_text(), "leaks:", "hunter2" in json.dumps(events))
