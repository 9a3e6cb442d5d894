"""Drills in which the input is bad."""


from drills import drill
from rig import MEMORY_LIMIT, QUICK_LIMIT, Rig


def expect_clear_error(rig: Rig, playbook: str, saying: str) -> None:
    rig.start(playbook, memory=MEMORY_LIMIT).wait(QUICK_LIMIT).failed(saying, codes=(1, 2, 4))


@drill
def recursive_variable(rig: Rig) -> None:
    """A variable defined by itself is a quick, clear error."""
    play = rig.play({"debug": {"msg": "{{ port }}"}}, vars={"port": "{{ port }}"})
    expect_clear_error(rig, play, "recurs|cycl|itself")


@drill
def recursive_include(rig: Rig) -> None:
    """A task file that includes itself is a quick, clear error."""
    rig.write("again.yml", "- include_tasks: again.yml\n")
    expect_clear_error(rig, rig.play({"include_tasks": "again.yml"}), "recurs|cycl|itself|deep|depth")


@drill
def alias_explosion(rig: Rig) -> None:
    """YAML aliases that expand to a billion items are a quick, clear error."""
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 10)]
    rig.write("huge.yml", "\n".join(["a0: &a0 text", *levels, ""]))
    play = rig.play({"debug": {"var": "a9"}}, vars_files=["huge.yml"])
    expect_clear_error(rig, play, "alias|anchor|too (large|many|big)")


@drill
def module_prints_garbage(rig: Rig) -> None:
    """A custom module that prints no JSON fails its task, and its output is shown."""
    rig.write("library/chatty", "#!/bin/sh\n# WANT_JSON\necho 'hello, operator'\n")
    expect_clear_error(rig, rig.play({"chatty": {}}), "hello, operator")
