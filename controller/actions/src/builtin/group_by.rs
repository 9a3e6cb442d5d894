use ferrible_sdk::Args;
use ferrible_value::{Result, Text, Value, map};

use crate::{Builtin, Context, Effect, Reach, Step};

/// Put the host in a group, for the rest of the run.
#[derive(Args)]
#[args(supports_check_mode)]
struct GroupBy {
    /// The group's name.
    key: String,
    /// The groups that it is a child of.
    #[arg(default = ["all"])]
    parents: Vec<String>,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<GroupBy>("group_by", Reach::Controller, run)
}

fn run(context: &Context) -> Result<Step> {
    let args: GroupBy = context.parse()?;
    let (group, parents): (_, Vec<_>) = (Text::from(&args.key), args.parents.iter().map(Text::from).collect());
    let inventory = context.engine.inventory();
    let member_of = inventory.host_id(context.host).map(|host| inventory.group_names(host)).unwrap_or_default();
    let is_there =
        parents.iter().chain([&group]).all(|group| group == "all" || member_of.as_items().contains(&group.into()));
    let hyphenated = |name: &Text| name.replace(' ', "-");
    let parent_groups: Value = parents.iter().map(hyphenated).collect();
    let result = map! { "changed" => !is_there, "add_group" => hyphenated(&group), "parent_groups" => parent_groups };
    context.effect(Effect::GroupBy { group, parents });
    Ok(Step::Done(result))
}
