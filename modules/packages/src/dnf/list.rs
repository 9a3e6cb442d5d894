//! The `list` option.

use ferrible_sdk::prelude::*;

use super::Dnf;
use super::tool::Tool;
use crate::rpm::{self, Package};

const INSTALLED: &str = "@System";

pub fn run(dnf: &Tool, args: &Dnf, subject: &str) -> Result<Vec<Value>> {
    let installed = |spec| -> Result<Vec<_>> {
        Ok(rpm::installed(&args.installroot)?
            .iter()
            .filter(|it| it.name != "gpg-pubkey" && it.matches(spec))
            .map(|it| describe(it, INSTALLED))
            .collect())
    };
    match subject {
        "repos" | "repositories" => {
            let listed = dnf.query(&["repolist"])?;
            let ids = listed
                .lines()
                .filter(|line| !line.starts_with("repo id"))
                .filter_map(|line| line.split_whitespace().next());
            Ok(ids.map(|id| json!({"repoid": id, "state": "enabled"})).collect())
        }
        "installed" => installed("*"),
        "available" => offered(dnf, "--available"),
        "updates" | "upgrades" => offered(dnf, "--upgrades"),
        spec if spec.starts_with('-') => bail!("'{spec}' is not a package"),
        spec => Ok([installed(spec)?, offered(dnf, spec)?].concat()),
    }
}

fn offered(dnf: &Tool, selection: &str) -> Result<Vec<Value>> {
    let format = format!(
        "%{{name}}|%{{epoch}}|%{{version}}|%{{release}}|%{{arch}}|%{{repoid}}{}",
        if dnf.is_5 { "\n" } else { "" }
    );
    let listed = dnf.query(&["repoquery", "--queryformat", &format, selection])?;
    Ok(listed.lines().filter_map(|line| Some(describe(rpm::parse(line).first()?, line.rsplit('|').next()?))).collect())
}

fn describe(package: &Package, repo: &str) -> Value {
    let Package { name, version, release, arch, .. } = package;
    let epoch = if package.epoch.is_empty() { "0" } else { &package.epoch };
    let envra = format!("{epoch}:{name}-{version}-{release}.{arch}");
    json!({
        "name": name, "arch": arch, "epoch": epoch, "release": release, "version": version, "repo": repo,
        "envra": envra, "nevra": envra, "yumstate": if repo == INSTALLED { "installed" } else { "available" },
    })
}
