//! Editing fstab(5), one entry at a time.

/// The six fields of an entry, as they are written: source, mount point, type, options, dump and pass.
pub type Entry = [String; 6];

pub fn escape(field: &str) -> String {
    field
        .replace('\\', "\\134")
        .replace(' ', "\\040")
        .replace('&', "\\046")
        .replace('\t', "\\011")
        .replace('\n', "\\012")
}

fn parse(line: &str) -> Option<Entry> {
    let mut fields: Vec<_> =
        line.split_whitespace().take_while(|field| !field.starts_with('#')).map(str::to_owned).collect();
    if !(4..=6).contains(&fields.len()) {
        return None;
    }
    fields.resize(6, "0".to_owned());
    fields.try_into().ok()
}

/// Swap has no mount point, so its entries are told apart by their source.
fn is_about(entry: &Entry, point: &str, source: Option<&str>) -> bool {
    entry[1] == point && (point != "none" || entry[2] != "swap" || source.is_none_or(|source| entry[0] == source))
}

/// The table with `wanted` in it, if that is a change.
pub fn with_entry(table: &str, wanted: &Entry) -> Option<String> {
    let own = |line: &str| parse(line).filter(|entry| is_about(entry, &wanted[1], Some(&wanted[0])));
    let written = wanted.join(" ");
    let mut lines: Vec<_> = table
        .lines()
        .map(|line| if own(line).is_some_and(|entry| entry != *wanted) { &written } else { line })
        .collect();
    if !table.lines().any(|line| own(line).is_some()) {
        lines.push(&written);
    }
    (!lines.iter().copied().eq(table.lines())).then(|| lines.join("\n") + "\n")
}

/// The table without the entries for `point`, if that is a change.
pub fn without_entry(table: &str, point: &str, source: Option<&str>) -> Option<String> {
    let kept: String = table
        .split_inclusive('\n')
        .filter(|line| !parse(line).is_some_and(|entry| is_about(&entry, point, source)))
        .collect();
    (kept != table).then_some(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_and_default_fields_are_no_change() {
        let entry = parse("/dev/a /a ext4 ro 0 0").unwrap();
        assert_eq!(with_entry("/dev/a\t/a  ext4 ro # note\n", &entry), None);
        assert_eq!(with_entry("# x\n/dev/b /a ext4 ro", &entry).unwrap(), "# x\n/dev/a /a ext4 ro 0 0\n");
    }

    #[test]
    fn swap_entries_are_told_apart() {
        let table = "/a none swap sw\n/b none swap sw\n";
        assert_eq!(without_entry(table, "none", Some("/a")).unwrap(), "/b none swap sw\n");
    }
}
