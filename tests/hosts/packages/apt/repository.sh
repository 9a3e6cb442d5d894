# Builds a small apt repository in /srv/local, and loose packages in /srv/loose.
set -e
mkdir -p /srv/local /srv/loose
# package FOLDER NAME VERSION [CONTROL LINE]...
package() {
  folder=$1 name=$2 version=$3
  shift 3
  root=$(mktemp -d)
  chmod 755 "$root"
  mkdir "$root/DEBIAN" "$root/etc"
  echo "$version" >"$root/etc/$name.conf"
  echo "/etc/$name.conf" >"$root/DEBIAN/conffiles"
  printf '%s\n' "Package: $name" "Version: $version" "Maintainer: Test <test@example.test>" "Section: misc" \
    "Description: a test package" "$@" >"$root/DEBIAN/control"
  grep -q ^Architecture "$root/DEBIAN/control" || echo "Architecture: all" >>"$root/DEBIAN/control"
  printf '#!/bin/sh\n[ ! -e /broken ] || exit 1\n[ ! -x /usr/sbin/policy-rc.d ] || { /usr/sbin/policy-rc.d; echo $? >/policy; }\n' \
    >"$root/DEBIAN/postinst"
  chmod 755 "$root/DEBIAN/postinst"
  dpkg-deb -Zgzip -b "$root" "$folder/${name}_$version.deb" >/dev/null
}
for version in 1.0.0 1.0.1 2.0.0; do package /srv/local fruit $version; done
package /srv/local fruit-extra 1.0 "Recommends: garnish"
package /srv/local garnish 1.0
package /srv/local salad 1.0 "Depends: dressing"
package /srv/local dressing 1.0 "Provides: sauce"
package /srv/local rival 1.0 "Conflicts: dressing"
package /srv/local foreign 1.0 "Architecture: i386"
package /srv/loose loose 1.0 "Depends: garnish"
package /srv/loose loose 1.1 "Depends: garnish"
cd /srv/local
for file in *.deb; do
  dpkg-deb -f "$file"
  printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$file" "$(stat -c %s "$file")" "$(sha256sum <"$file" | cut -c-64)"
done >Packages
dpkg --add-architecture i386
echo 'deb [trusted=yes] file:/srv/local ./' >/etc/apt/sources.list
