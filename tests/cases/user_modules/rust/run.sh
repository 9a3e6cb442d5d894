# needs: cargo
. "$CHECKOUT/tests/cases/user_modules/rust.sh"
play playbook.yml

echo "# An included file is part of the source, whatever its date"
echo second >library/word.txt && touch -d 2001-01-01 library/word.txt
run ferrible module run probe act=succeed

echo "# What is cached needs no toolchain, and a built binary is a module too"
mkdir bin && ln -s "$(command -v ferrible)" bin/
run env PATH="$PWD/bin" ferrible module build probe -o built
run ferrible adhoc localhost -M built -m probe -a act=succeed
