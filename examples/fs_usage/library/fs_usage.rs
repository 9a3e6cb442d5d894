use ferrible_sdk::nix::sys::statvfs::statvfs;
use ferrible_sdk::prelude::*;
use serde::Serialize;

/// Fail when a file system is fuller than a threshold.
///
/// The figures are those of `df`: space that is reserved for root counts as neither used nor free.
///
/// # Examples
///
/// ```yaml
/// - name: Make sure that there is room for the logs
///   fs_usage:
///     path: /var/log
///     threshold: 90
/// ```
///
/// # Returns
///
/// - `ansible_facts` (dict): The fact `fs_usage`, with `path`, `total`, `used` and `free` in bytes, `used_percent` and
///   `threshold`. A failure has the same fields at its top level.
#[derive(Args)]
#[args(supports_check_mode)]
struct FsUsage {
    /// Any path on the file system to measure.
    path: PathBuf,
    /// The percentage in use at which the task fails.
    #[arg(default = 80)]
    threshold: u8,
}

#[derive(Serialize)]
struct Usage {
    path: PathBuf,
    total: u64,
    used: u64,
    free: u64,
    used_percent: f64,
    threshold: u8,
}

fn measure(FsUsage { path, threshold }: FsUsage) -> Result<Usage> {
    let system = statvfs(&path).with_context(|| format!("cannot measure {}", path.display()))?;
    let [total, unused, free] = [system.blocks(), system.blocks_free(), system.blocks_available()]
        .map(|blocks| blocks as u64 * system.fragment_size() as u64);
    let used = total.saturating_sub(unused);
    let used_percent = (1000.0 * used as f64 / (used + free).max(1) as f64).round() / 10.0;
    Ok(Usage { path, total, used, free, used_percent, threshold })
}

fn run(module: &Module, args: FsUsage) -> Outcome {
    let usage = measure(args)?;
    if usage.used_percent >= f64::from(usage.threshold) {
        let (path, percent) = (usage.path.display(), usage.used_percent);
        return module
            .fail_json(format!("{path} is {percent}% full, and the threshold is {}%", usage.threshold))
            .with(&usage);
    }
    module.exit_json().changed(false).fact("fs_usage", &usage)
}

fn main() {
    ferrible_sdk::main(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_a_fact_below_the_threshold() {
        let result = ferrible_sdk::test(run, json!({"path": "/", "threshold": "101"})).run();
        assert_eq!(result.fact("fs_usage")["threshold"], 101);
    }

    #[test]
    fn fails_at_the_threshold_with_the_figures() {
        let result = ferrible_sdk::test(run, json!({"path": "/", "threshold": 0})).run();
        assert!(result.failed() && result["total"].is_u64());
    }
}
