# Installs dnf, and builds a small repository of RPMs in /srv/rpms.
set -e
apt-get install -y dnf rpm createrepo-c >/dev/null 2>&1
mkdir -p /srv/rpms /srv/loose /etc/yum.repos.d /etc/dnf/vars
# package FOLDER NAME VERSION [SPEC LINE]...
package() {
  folder=$1 name=$2 version=$3
  shift 3
  printf '%s\n' "Name: $name" "Version: $version" "Release: 1" "Summary: test" "License: MIT" "BuildArch: noarch" "$@" \
    %description test %install "mkdir -p %{buildroot}/opt; echo $version >%{buildroot}/opt/$name" %files "/opt/$name" >/tmp/spec
  rpmbuild -bb --quiet --define "_rpmdir $folder" --define '__os_install_post %{nil}' /tmp/spec
}
for version in 1.0 1.1 2.0; do package /srv/rpms fruit $version; done
package /srv/rpms salad 1.0 "Requires: dressing" "Recommends: garnish"
package /srv/rpms dressing 1.0 "Provides: sauce" "Epoch: 2"
package /srv/rpms garnish 1.0
package /srv/rpms rival 1.0 "Conflicts: dressing"
package /srv/rpms orphan 1.0 "Requires: nosuch"
package /srv/loose loose 1.0
package /srv/loose loose 1.1
cat >/tmp/comps.xml <<'XML'
<comps><group><id>lunch</id><name>Light Lunch</name><description/>
<packagelist><packagereq type="mandatory">garnish</packagereq></packagelist></group></comps>
XML
createrepo_c --quiet -g /tmp/comps.xml /srv/rpms
printf '[main]\nplugins=0\n' >/etc/dnf/dnf.conf
echo 1 >/etc/dnf/vars/releasever
# Debian's rpm keeps its database in the caller's home.
mkdir -p /etc/rpm
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
rpm --initdb
