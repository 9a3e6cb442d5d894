//! Unified diffs whose hunks are those that Python's `difflib` chooses, so that they read as Ansible's do.
//! It anchors on the longest common run, where diff libraries look for the shortest edit.

use std::collections::HashMap;
use std::fmt::Write;

use similar::{DiffOp, DiffTag};

/// From this many lines on, a line that makes up over 1% of the new text is too common to anchor on.
const LONG_TEXT: usize = 200;

/// Lines that both texts share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    old: usize,
    new: usize,
    len: usize,
}

type Span = std::ops::Range<usize>;

struct Texts<'a> {
    old: &'a [&'a str],
    new: &'a [&'a str],
    places_in_new: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Texts<'a> {
    fn new(old: &'a [&'a str], new: &'a [&'a str]) -> Self {
        let mut places_in_new: HashMap<_, Vec<_>> = HashMap::new();
        for (place, line) in new.iter().enumerate() {
            places_in_new.entry(*line).or_default().push(place);
        }
        if new.len() >= LONG_TEXT {
            places_in_new.retain(|_, places| places.len() <= new.len() / 100 + 1);
        }
        Self { old, new, places_in_new }
    }

    fn longest_run(&self, old: &Span, new: &Span) -> Run {
        let mut best = Run { old: old.start, new: new.start, len: 0 };
        // The runs that end on the previous old line, as (last new line, length), in order.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for at in old.clone() {
            let places = self.places_in_new.get(self.old[at]).into_iter().flatten().filter(|place| new.contains(place));
            let grown = |place: usize| open.binary_search_by_key(&place, |run| run.0 + 1).map_or(1, |i| open[i].1 + 1);
            open = places.map(|&place| (place, grown(place))).collect();
            for &(place, len) in &open {
                if len > best.len {
                    best = Run { old: at + 1 - len, new: place + 1 - len, len };
                }
            }
        }
        let same = |a: &(usize, usize)| self.old[a.0] == self.new[a.1];
        let before = (old.start..best.old).rev().zip((new.start..best.new).rev()).take_while(same).count();
        let after = (best.old + best.len..old.end).zip(best.new + best.len..new.end).take_while(same).count();
        Run { old: best.old - before, new: best.new - before, len: before + best.len + after }
    }

    fn operations(&self) -> Vec<DiffOp> {
        let mut runs = Vec::new();
        let mut pending = vec![(0..self.old.len(), 0..self.new.len())];
        while let Some((old, new)) = pending.pop() {
            let run = self.longest_run(&old, &new);
            if run.len > 0 {
                runs.push(run);
                pending.push((old.start..run.old, new.start..run.new));
                pending.push((run.old + run.len..old.end, run.new + run.len..new.end));
            }
        }
        runs.sort_unstable();
        runs.push(Run { old: self.old.len(), new: self.new.len(), len: 0 });

        let mut operations = Vec::new();
        let (mut old_index, mut new_index) = (0, 0);
        for run in runs {
            let (old_len, new_len) = (run.old - old_index, run.new - new_index);
            if old_len + new_len > 0 {
                operations.push(DiffOp::Replace { old_index, old_len, new_index, new_len });
            }
            match operations.last_mut() {
                Some(DiffOp::Equal { len, .. }) => *len += run.len,
                _ if run.len == 0 => {}
                _ => operations.push(DiffOp::Equal { old_index: run.old, new_index: run.new, len: run.len }),
            }
            (old_index, new_index) = (run.old + run.len, run.new + run.len);
        }
        operations
    }
}

/// Calls `emit` with each hunk header and each marked line. Lines keep their own endings.
pub fn hunks(old: &[&str], new: &[&str], context: usize, mut emit: impl FnMut(&str)) {
    let mut line = String::new();
    for hunk in similar::group_diff_ops(Texts::new(old, new).operations(), context) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let old_span = span_label(first.old_range().start..last.old_range().end);
        let new_span = span_label(first.new_range().start..last.new_range().end);
        emit(&format!("@@ -{old_span} +{new_span} @@\n"));
        for (tag, old_span, new_span) in hunk.iter().map(DiffOp::as_tag_tuple) {
            let sides = match tag {
                DiffTag::Equal => [(' ', &old[old_span]), (' ', &[][..])],
                _ => [('-', &old[old_span]), ('+', &new[new_span])],
            };
            for (mark, texts) in sides {
                for text in texts {
                    line.clear();
                    let _ = write!(line, "{mark}{text}");
                    emit(&line);
                }
            }
        }
    }
}

fn span_label(span: Span) -> String {
    match span.len() {
        0 => format!("{},0", span.start),
        1 => span.end.to_string(),
        len => format!("{},{len}", span.start + 1),
    }
}

#[cfg(test)]
mod tests {
    fn diff(old: &str, new: &str, context: usize) -> String {
        let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<_>>();
        let mut out = String::new();
        super::hunks(&lines(old), &lines(new), context, |line| out.push_str(line));
        out
    }

    #[test]
    fn anchors_on_the_first_longest_run() {
        assert_eq!(diff("a\nb\n", "b\na\n", 3), "@@ -1,2 +1,2 @@\n+b\n a\n-b\n");
    }

    #[test]
    fn splits_distant_changes() {
        assert_eq!(diff("a\nb\nc\nd\ne\n", "A\nb\nc\nd\n", 1), "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -4,2 +4 @@\n d\n-e\n");
    }

    #[test]
    fn handles_empty_and_equal_texts() {
        assert_eq!(diff("", "a\n", 3), "@@ -0,0 +1 @@\n+a\n");
        assert_eq!(diff("a\n", "a\n", 3), "");
        assert_eq!(diff("", "", 3), "");
    }
}
