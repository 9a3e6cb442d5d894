"""Fill in what ansible-core's validator says to each line of cases.jsonl. Run it with ansible-core's Python."""

import json
import os
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import env_fallback
from ansible.module_utils.common import arg_spec, warnings


def with_fallbacks(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: {**option, "fallback": (env_fallback, option["env"])} if "env" in option else option
        for name, option in options.items()
    }


def verdict(spec: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    rules = {key: value for key, value in spec.items() if key != "options"}
    warnings._global_warnings.clear()
    result = arg_spec.ModuleArgumentSpecValidator(with_fallbacks(spec["options"]), **rules).validate(given)
    if result.error_messages:
        # The list of valid booleans comes in no fixed order.
        return {"errors": [message.split(" Valid booleans")[0] for message in result.error_messages]}
    fields = {
        "secrets": sorted(result._no_log_values),
        "warnings": warnings.get_warning_messages(),
        "deprecations": [{key: value for key, value in entry.items() if value} for entry in result._deprecations],
    }
    return {"params": result.validated_parameters, **{key: value for key, value in fields.items() if value}}


def main() -> None:
    # The test runs under cargo, which sets this variable, and reads its own home as /HOME.
    os.environ.update(CARGO_PKG_NAME="ferrible-argspec", HOME="/HOME")
    table = Path(__file__).with_name("cases.jsonl")
    cases = [json.loads(line) for line in table.read_text().splitlines()]
    for case in cases:
        case["expected"] = verdict(case["spec"], case["input"])
    table.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
