"""Drills in which another user of the host, or a host's answers, are not to be trusted."""

import re

from drills import drill, expect_file, expect_ordinary_play, put, shell
from rig import DIR, NEW, OLD, QUICK_LIMIT, Rig, expect


@drill
def others_see_nothing(rig: Rig) -> None:
    """While a task runs, another user can read or write nothing that the run put on the host."""
    rig.host.sh("useradd app")
    wait = shell("touch started; until [ -e release ]; do sleep 0.1; done", become=True, become_user="app")
    run = rig.start(rig.play(put("first", NEW, become=True), wait))
    run.reach("the task", rig.host.path("started").exists)
    folders = rig.host.sh("find /home /root /tmp /var/tmp -name 'ferrible-tmp-*' -printf '%m %u\\n' | sort")
    rig.host.path("release").touch()
    run.wait().succeeded()
    expect(folders == "700 app\n700 deploy\n700 root\n", f"the run's folders are {folders}")


@drill
def remote_tmp_of_another(rig: Rig) -> None:
    """A remote_tmp that another user owns, and so could swap the payload in, is not used."""
    rig.host.sh("install -d -m 1777 -o locked /tmp/shared")
    task = shell("ls -A /tmp/shared >seen")
    rig.start(rig.play(task), ansible_remote_tmp="/tmp/shared").wait().succeeded()
    expect_file(rig.host, "seen", "")


@drill
def payload_replaced(rig: Rig) -> None:
    """When a task clears the temporary folder and another user puts a program at the old path, root does not run it."""
    plant = 'mkdir $d; printf "#!/bin/sh\\ntouch /srv/drill/planted" >$d/ferrible-core; chmod 755 $d/ferrible-core'
    swap = shell(f"d=$(echo /tmp/ferrible-tmp-*); rm -r $d; sudo -u locked d=$d sh -c '{plant}'")
    play = rig.play(swap, put("after", NEW, become=True), put("mine", NEW))
    rig.start(play, ansible_remote_tmp="/tmp").wait().succeeded()
    expect_file(rig.host, "planted", None)
    expect_file(rig.host, "after", NEW)


@drill
def planted_link(rig: Rig) -> None:
    """Another user's link in a shared folder does not redirect root's write."""
    rig.host.path("precious").write_text(OLD)
    rig.host.sh(f"sudo -u locked ln -s {DIR}/precious /tmp/config")
    write = {"copy": {"dest": "/tmp/config", "content": NEW}}
    edit = {"lineinfile": {"path": "/tmp/config", "line": "new"}}
    rig.run({**edit, "ignore_errors": True}, {**write, "ignore_errors": True}, become=True).succeeded()
    expect_file(rig.host, "precious", OLD)


@drill
def escape_codes(rig: Rig) -> None:
    """Escape codes in a command's output, or in a login's complaint, do not reach the operator's terminal."""
    codes = r"printf '\033]0;title\007 \302\233 2J'"
    rig.host.sh("cat >~locked/.bashrc", f"{codes} >&2; exit 1\n")
    tasks = [
        shell(codes, register="out"),
        {"debug": {"msg": "{{ out.stdout }}"}, "loop": ["{{ out.stdout }}"], "name": "{{ out.stdout }}"},
        {"fail": {"msg": "{{ out.stdout }}"}, "ignore_errors": True},
        {"ping": {}, "remote_user": "locked", "vars": {"ansible_user": "locked"}},
    ]
    result = rig.start(rig.play(*tasks), "-v").wait()
    result.failed("title", codes=(4,))
    expect(not re.search("[\x1b\x07\x9b]", result.output), "an escape code was printed")


@drill
def facts_do_not_connect(rig: Rig) -> None:
    """Facts that a host returns do not change where or how the controller connects."""
    facts = f'"ansible_host": "{rig.bystander.address}", "ansible_user": "root", "ansible_become": true'
    rig.write("library/claims", f"#!/bin/sh\n# WANT_JSON\necho '{{\"ansible_facts\": {{{facts}}}}}'\n")
    rig.run({"claims": {}}, shell("id -un >claimed")).succeeded()
    expect_file(rig.host, "claimed", "deploy\n")


@drill
def name_is_no_option(rig: Rig) -> None:
    """A host's address that reads as an option is refused, and never reaches ssh."""
    result = rig.start(rig.play({"ping": {}}), ansible_host="-V").wait(QUICK_LIMIT)
    result.failed("not a valid host name", codes=(2, 4))


@drill
def garbled_session(rig: Rig) -> None:
    """A host whose answers turn to noise is unreachable at once."""
    rig.host.sh("cat >~deploy/.bashrc", f"(until [ -e {DIR}/started ]; do sleep 0.1; done; yes) 2>/dev/null &\n")
    rig.start(rig.play(shell("touch started; sleep 30"))).wait(QUICK_LIMIT).failed("unreachable", codes=(4,))


@drill
def password_is_not_run(rig: Rig) -> None:
    """A become password that sudo never asks for goes nowhere."""
    expect_ordinary_play(rig, "root", ansible_become=True, ansible_become_password=f"touch {DIR}/leaked")
    expect_file(rig.host, "leaked", None)
