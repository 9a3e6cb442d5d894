//! Works out what dnf must be asked to do.

use ferrible_modules_net::http;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::{fnmatch, text};

use super::{Dnf, State};
use crate::rpm::{self, Package};

pub struct Step {
    pub verb: &'static str,
    pub specs: Vec<String>,
}

pub fn steps(module: &Module, args: &Dnf, installed: &[Package]) -> Result<Vec<Step>> {
    let state = args.state.unwrap_or(if args.autoremove { State::Absent } else { State::Present });
    let removing = matches!(state, State::Absent | State::Removed);
    if args.autoremove && !removing {
        bail!("Autoremove should be used alone or with state=absent");
    }
    if state == State::Latest && args.name == ["*"] {
        return Ok(vec![Step { verb: "upgrade", specs: Vec::new() }]);
    }
    let (mut install, mut upgrade, mut remove) = (Vec::new(), Vec::new(), Vec::new());
    let may_add = !(state == State::Latest && args.update_only);
    for (index, spec) in args.name.iter().enumerate() {
        if spec.starts_with('@') {
            // Only dnf knows what is in a group or a module.
            if removing {
                &mut remove
            } else if may_add {
                &mut install
            } else {
                &mut upgrade
            }
            .push(spec.clone());
        } else if spec.contains("://") || spec.ends_with(".rpm") {
            let file = local_file(module, args, spec, index)?;
            let package = rpm::in_file(&file)?;
            let same_name = installed.iter().filter(|other| other.name == package.name && other.arch == package.arch);
            let orders: Vec<_> = same_name.map(|other| other.compare(&package.evr())).collect();
            let is_there = orders.iter().any(|order| order.is_eq());
            let is_older = orders.iter().any(|order| order.is_gt()) && !args.allow_downgrade;
            if removing && is_there {
                remove.push(package.nevra());
            } else if !removing && !is_there && !is_older && (may_add || !orders.is_empty()) {
                install.push(file);
            }
        } else {
            let is_there = installed.iter().any(|package| package.matches(spec)) || is_provided(args, spec)?;
            if removing {
                remove.extend(is_there.then(|| spec.clone()));
                continue;
            }
            if state == State::Latest && is_there {
                upgrade.push(spec.clone());
            }
            // A pattern may also match packages that are not installed yet.
            let is_open = !is_there || (fnmatch::has_magic(spec) && state == State::Latest);
            let newest = installed.iter().filter_map(|package| package.compare_spec(spec)).max();
            let is_older = newest.is_some_and(|order| order.is_gt()) && !args.allow_downgrade;
            if is_open && !is_older && (may_add || newest.is_some()) {
                install.push(spec.clone());
            }
        }
    }
    let steps = [("remove", remove), ("install", install), ("upgrade", upgrade)];
    let steps = steps.into_iter().filter(|(_, specs)| !specs.is_empty()).map(|(verb, specs)| Step { verb, specs });
    Ok(steps.chain(args.autoremove.then(|| Step { verb: "autoremove", specs: Vec::new() })).collect())
}

fn is_provided(args: &Dnf, spec: &str) -> Result<bool> {
    Ok(!spec.contains(' ')
        && Path::new(&args.installroot).exists()
        && !rpm::providers(&args.installroot, spec)?.is_empty())
}

fn local_file(module: &Module, args: &Dnf, spec: &str, index: usize) -> Result<String> {
    if !spec.contains("://") {
        return Ok(spec.to_owned());
    }
    let file = module.tmpdir()?.join(format!("download-{index}.rpm"));
    http::download(spec, args.validate_certs, &file)?;
    Ok(text::from_os(&file).into_owned())
}
