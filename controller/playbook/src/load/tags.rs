//! Which tasks `--tags` and `--skip-tags` leave.

use std::collections::BTreeSet;
use std::sync::Arc;

use ferrible_value::{Result, Text, Value};

use super::place::Place;
use super::{Builder, Project};
use crate::model::{Block, Frame, Keyword, Play, Step};

impl Project {
    /// A play's or a task's tags, with those that it inherits.
    pub fn tags(&self, play: &Play, frame: &Arc<Frame>) -> Result<BTreeSet<Text>> {
        Builder::resume(self, play).tags(&Place { frame: frame.clone(), ..Place::default() })
    }
}

impl Builder<'_> {
    fn tags(&self, place: &Place) -> Result<BTreeSet<Text>> {
        let mut tags = BTreeSet::new();
        for tag in place.frame.nearest(Keyword::Tags).flat_map(Value::as_items) {
            tags.extend(
                self.render(tag, place)?
                    .as_items()
                    .iter()
                    .filter(|tag| !matches!(tag, Value::Omit))
                    .map(Value::to_text),
            );
        }
        Ok(tags)
    }

    pub(super) fn select(&self, steps: Vec<Step>) -> Result<Vec<Step>> {
        if self.project.options.survey { Ok(steps) } else { self.selected(&steps) }
    }

    fn selected(&self, steps: &[Step]) -> Result<Vec<Step>> {
        let options = &self.project.options;
        let mut kept = Vec::with_capacity(steps.len());
        for step in steps {
            kept.extend(match step {
                Step::Task(task) => {
                    let place = Place { frame: task.frame.clone(), role: task.role.clone(), ..Place::default() };
                    is_selected(&self.tags(&place)?, &options.tags, &options.skip_tags).then(|| step.clone())
                }
                Step::Role(role, steps) => Some(self.selected(steps)?)
                    .filter(|steps| !steps.is_empty())
                    .map(|steps| Step::Role(role.clone(), steps.into())),
                Step::Block(block) => {
                    let block = Block {
                        body: self.selected(&block.body)?,
                        rescue: self.selected(&block.rescue)?,
                        always: self.selected(&block.always)?,
                    };
                    let is_empty = block.body.is_empty() && block.always.is_empty();
                    (!is_empty).then(|| Step::Block(Arc::new(block)))
                }
            });
        }
        Ok(kept)
    }
}

fn is_selected(tags: &BTreeSet<Text>, wanted: &[String], skipped: &[String]) -> bool {
    let has = |tag: &str| tags.contains(tag) || tag == "untagged" && tags.is_empty();
    let wants = |word: &str| match word {
        "all" => !has("never") || has("all"),
        "tagged" => !tags.is_empty() && !has("never"),
        tag => has(tag),
    };
    let is_wanted =
        has("always") || if wanted.is_empty() { wants("all") } else { wanted.iter().any(|word| wants(word)) };
    let skips = |word: &str| skipped.iter().any(|skipped| skipped == word);
    let is_skipped = if skips("all") {
        !has("always") || skips("always")
    } else {
        skipped.iter().any(|tag| has(tag)) || skips("tagged") && !tags.is_empty()
    };
    is_wanted && !is_skipped
}

#[cfg(test)]
mod tests {
    #[test]
    fn special_tags() {
        for (tags, wanted, skipped, expected) in [
            ("", "", "", true),
            ("never a", "", "", false),
            ("never a", "a", "", true),
            ("never a", "tagged", "", false),
            ("always", "b", "", true),
            ("always", "", "all", true),
            ("always", "", "all always", false),
            ("", "untagged", "", true),
            ("", "tagged", "", false),
            ("", "", "untagged", false),
            ("a", "a", "tagged", false),
        ] {
            let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
            let own = tags.split_whitespace().map(Into::into).collect();
            assert_eq!(
                super::is_selected(&own, &words(wanted), &words(skipped)),
                expected,
                "{tags}|{wanted}|{skipped}"
            );
        }
    }
}
