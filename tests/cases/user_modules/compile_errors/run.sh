# needs: cargo
. "$CHECKOUT/tests/cases/user_modules/rust.sh"
mkdir library bin

echo "# rustc's message has the user's file and line, and comes before any change"
printf -- '\xef\xbb\xbf---\r\n[dependencies]\r\n---\r\nfn main() {\r\n    let count: u8 = "many";\r\n}\r\n' >library/broken.rs
quiet ferrible playbook playbook.yml
mentions "mismatched types" "$PWD/library/broken.rs:5:21"
quiet test -e changed

echo "# So has the derive's"
cat >library/broken.rs <<'END'
#[derive(ferrible_sdk::Args)]
#[args(mutually_exclusive = [["path", "dset"]])]
struct Options { path: String, dest: String }
fn main() {}
END
quiet ferrible module run broken
mentions 'there is no option named `dset`' "library/broken.rs:2:39"

echo "# And the front matter's"
printf -- '\n---\n[dependencies\n---\n' >library/broken.rs
quiet ferrible module run broken
mentions "front matter" "line 3"

echo "# What is missing comes with the command that installs it"
echo 'fn main() {}' >library/broken.rs
quiet ferrible module build broken --target mips-unknown-linux-gnu
mentions "rustup target add mips-unknown-linux-musl"
ln -s "$(command -v ferrible)" bin/
quiet env PATH="$PWD/bin" ferrible module build broken
mentions "https://sh.rustup.rs"

echo "# Nothing is overwritten"
quiet ferrible module new broken
mentions "already exists"
quiet ferrible module new ../outside
