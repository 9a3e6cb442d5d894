//! Which hosts a play runs on, in what order, and in which batches.

use ferrible_inventory::{HostId, Inventory};
use ferrible_value::{Error, Result, Value};

pub(crate) fn order(hosts: &mut [HostId], order: &Value, inventory: &Inventory) -> Result<()> {
    let name = |host: &HostId| inventory.host(*host).name.clone();
    match order.as_str().unwrap_or_default() {
        "inventory" => {}
        "reverse_inventory" => hosts.reverse(),
        "sorted" => hosts.sort_by_cached_key(name),
        "reverse_sorted" => hosts.sort_by_cached_key(|host| std::cmp::Reverse(name(host))),
        "shuffle" => fastrand::shuffle(hosts),
        _ => {
            let error = Error::options(format!("Invalid 'order' specified for inventory hosts: {order}"));
            return Err(error
                .at(order.origin())
                .with_help("Use inventory, reverse_inventory, sorted, reverse_sorted or shuffle."));
        }
    }
    Ok(())
}

/// The last size of `serial` repeats, and one that is not positive takes all that are left.
pub(crate) fn batches<'a, T>(hosts: &'a [T], serial: &[Value]) -> Result<Vec<&'a [T]>> {
    let sizes = serial.iter().map(|size| batch_size(size, hosts.len())).collect::<Result<Vec<_>>>()?;
    let mut sizes = sizes.iter().chain(sizes.last().into_iter().cycle());
    let mut batches = Vec::new();
    let mut rest = hosts;
    while !rest.is_empty() {
        let size = sizes.next().and_then(|size| usize::try_from(*size).ok()).filter(|size| *size > 0);
        let (batch, left) = rest.split_at(size.unwrap_or(usize::MAX).min(rest.len()));
        batches.push(batch);
        rest = left;
    }
    Ok(batches)
}

fn batch_size(size: &Value, hosts: usize) -> Result<i64> {
    let count = match (size, size.as_str().and_then(|text| text.strip_suffix('%'))) {
        (_, Some(percent)) => {
            percent.trim().parse::<f64>().ok().map(|percent| ((percent / 100.0 * hosts as f64) as i64).max(1))
        }
        (Value::Float(number), _) => Some(*number as i64),
        _ => size.to_int(),
    };
    count
        .ok_or_else(|| Error::parse(format!("`serial` takes numbers and percentages, not {size:?}.")).at(size.origin()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(hosts: usize, serial: &[Value]) -> Vec<usize> {
        batches(&vec![(); hosts], serial).unwrap().iter().map(|batch| batch.len()).collect()
    }

    #[test]
    fn serial_sizes() {
        assert_eq!(sizes(5, &[]), [5]);
        assert_eq!(sizes(5, &[2.into()]), [2, 2, 1]);
        assert_eq!(sizes(10, &[1.into(), "30%".into()]), [1, 3, 3, 3]);
        assert_eq!(sizes(3, &["1%".into()]), [1, 1, 1]);
        assert_eq!(sizes(6, &[1.into(), 0.into()]), [1, 5]);
        assert!(batches(&[1], &["many".into()]).is_err());
    }
}
