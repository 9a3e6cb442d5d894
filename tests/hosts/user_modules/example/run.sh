# needs: cargo
# hosts: 2
# The example project, over SSH, from a copy of the binary that is outside the checkout.
. "$CHECKOUT/tests/cases/user_modules/rust.sh"
mkdir bin && cp "$(command -v ferrible)" bin/ && PATH=$PWD/bin:$PATH
cp -r "$CHECKOUT/examples/fs_usage/." . && rm inventory.ini

quiet ferrible playbook playbook.yml
mentions "103.42.*.* sent 146.3 MB" "B is free" "over the threshold of 0%" "rescued=1"
quiet ferrible adhoc all -b --become-user nobody -M library -m fs_usage -a "path=/tmp threshold=101"
mentions "h1 | SUCCESS" "h2 | SUCCESS" '"threshold": 101'
run on_host h1 find /home/deploy/.ansible/tmp -mindepth 1
run ferrible doc fs_usage
quiet ferrible module test fs_usage
quiet ferrible module test filter_plugins/readable.rs

cat >library/note.rs <<'END'
use ferrible_sdk::prelude::*;
#[derive(Args)]
struct Note { #[arg(no_log)] secret: String }
fn run(module: &Module, args: Note) -> Outcome {
    module.log(&format!("noted {}", args.secret));
    module.exit_json()
}
END
quiet ferrible adhoc h1 -M library -m note -a secret=hunter2
on_host h1 journalctl --sync
run on_host h1 journalctl --identifier ansible-note --output cat
