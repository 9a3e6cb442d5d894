# needs: cargo
. "$CHECKOUT/tests/cases/user_modules/rust.sh"
mkdir "with space" && mv playbook.yml "with space" && cd "with space"

crate() { # FOLDER PACKAGE FILE CODE [DEPENDENCY]
  mkdir -p "$1/src"
  printf '[package]\nname = "%s"\nedition = "2024"\n[dependencies]\n%s\n' "$2" "${5:-}" >"$1/Cargo.toml"
  echo "$4" >"$1/src/$3"
}
says() { echo "fn main() { println!(r#\"{{\"msg\": \"{}\"}}\"#, $1); }"; }
modules=collections/ansible_collections/acme/tools/plugins/modules

crate common common lib.rs 'pub const WORD: &str = "shared";'
crate filter_plugins/words words lib.rs 'pub fn tag(text: &str) -> String { format!("{text}:{}", common::WORD) }' 'common.path = "../../common"'
# Two packages of one name, both written before either is built, which cargo alone would mix up.
crate library/first same main.rs "$(says '"first"')"
crate $modules/second same main.rs "$(says '"second"')"
printf -- '---\n[dependencies]\ncommon.path = "../common"\n---\n%s\n' "$(says common::WORD)" >library/2nd-hand.rs

echo "# Two runs at once share the work"
ferrible playbook playbook.yml >other.log 2>&1 &
play playbook.yml
wait $! && echo "the other passed"

echo "# Nothing is compiled again until a dependency changes"
quiet ferrible playbook playbook.yml
mentions Compiling
echo 'pub const WORD: &str = "edited";' >common/src/lib.rs
play playbook.yml
